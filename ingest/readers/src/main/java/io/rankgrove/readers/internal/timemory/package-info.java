/**
 * timemory's flat and tree JSON. Each file is read twice: a {@code Survey} learns what it holds,
 * which decides how the files of a run fit together, and then its ranks stream out one by one.
 */
@NullMarked
package io.rankgrove.readers.internal.timemory;

import org.jspecify.annotations.NullMarked;
