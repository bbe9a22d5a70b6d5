/** A job's numbers by stretch of time, in windows that widen with age. */
@NullMarked
package io.rankgrove.model.internal.history;

import org.jspecify.annotations.NullMarked;
