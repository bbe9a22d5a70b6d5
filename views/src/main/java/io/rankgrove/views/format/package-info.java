/** The formats in which a frame is written. */
@NullMarked
package io.rankgrove.views.format;

import org.jspecify.annotations.NullMarked;
