/** Turns repeated looks at a running job into alerts, one for each episode. */
@NullMarked
package io.rankgrove.model.internal.alerts;

import org.jspecify.annotations.NullMarked;
