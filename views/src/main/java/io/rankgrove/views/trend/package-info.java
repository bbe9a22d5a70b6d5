/** Each path over a series of runs. */
@NullMarked
package io.rankgrove.views.trend;

import org.jspecify.annotations.NullMarked;
