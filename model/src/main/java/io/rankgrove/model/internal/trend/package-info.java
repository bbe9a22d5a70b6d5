/** Puts runs in order, follows each path over them, and tells its steps and drifts from noise. */
@NullMarked
package io.rankgrove.model.internal.trend;

import org.jspecify.annotations.NullMarked;
