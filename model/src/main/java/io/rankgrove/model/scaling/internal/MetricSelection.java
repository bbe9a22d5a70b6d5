package io.rankgrove.model.scaling.internal;

import java.util.List;

/**
 * Which measurements to take.
 *
 * @param metrics their names; none for all, or for the default one alone
 * @param defaultOnly what no names stand for
 * @param keepsValues whether each {@link Measurement} is to have its values
 */
public record MetricSelection(List<String> metrics, boolean defaultOnly, boolean keepsValues) {}
