/** Scaling models as Extra-P makes them. Start at {@link io.rankgrove.model.scaling.Modeler}. */
@NullMarked
package io.rankgrove.model.scaling;

import org.jspecify.annotations.NullMarked;
