/** A frame after some steps: the command {@code show}. */
@NullMarked
package io.rankgrove.views.frame;

import org.jspecify.annotations.NullMarked;
