/** The statistics that Python's cProfile and profile save. */
@NullMarked
package io.rankgrove.readers.internal.pstats;

import org.jspecify.annotations.NullMarked;
