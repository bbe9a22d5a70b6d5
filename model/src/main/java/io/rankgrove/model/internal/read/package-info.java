/** Opens a merged job, and reads it one rank at a time. */
@NullMarked
package io.rankgrove.model.internal.read;

import org.jspecify.annotations.NullMarked;
