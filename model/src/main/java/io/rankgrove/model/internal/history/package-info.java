/** A job's numbers by stretch of time, summed over ranks, in windows that widen with age. */
@NullMarked
package io.rankgrove.model.internal.history;

import org.jspecify.annotations.NullMarked;
