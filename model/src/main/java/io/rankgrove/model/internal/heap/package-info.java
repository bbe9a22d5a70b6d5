/** Storage for a job on the heap. */
@NullMarked
package io.rankgrove.model.internal.heap;

import org.jspecify.annotations.NullMarked;
