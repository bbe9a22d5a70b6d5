/** Reads TAU's profile files. */
@NullMarked
package io.rankgrove.readers.internal.tau;

import org.jspecify.annotations.NullMarked;
