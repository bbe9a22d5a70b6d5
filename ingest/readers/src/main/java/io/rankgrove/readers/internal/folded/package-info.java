/** Folded stacks, as flame graphs take them. */
@NullMarked
package io.rankgrove.readers.internal.folded;

import org.jspecify.annotations.NullMarked;
