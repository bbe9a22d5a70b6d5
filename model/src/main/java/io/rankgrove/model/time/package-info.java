/** Time ranges: their union and overlap, and how much of each stretch of a job they cover. */
@NullMarked
package io.rankgrove.model.time;

import org.jspecify.annotations.NullMarked;
