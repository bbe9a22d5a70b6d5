/** A job over time: one call path's value, and each rank's work and waiting. */
@NullMarked
package io.rankgrove.views.history;

import org.jspecify.annotations.NullMarked;
