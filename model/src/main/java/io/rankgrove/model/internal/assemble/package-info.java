/** Turns the ranks that are read into frames and columns. */
@NullMarked
package io.rankgrove.model.internal.assemble;

import org.jspecify.annotations.NullMarked;
