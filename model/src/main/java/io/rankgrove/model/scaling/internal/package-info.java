/** From runs or tables of values to measurements, and from those to ranked models. */
@NullMarked
package io.rankgrove.model.scaling.internal;

import org.jspecify.annotations.NullMarked;
