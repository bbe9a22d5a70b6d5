package io.rankgrove.model.ranks;

import io.rankgrove.model.Internal;
import java.util.List;
import java.util.Map;

/**
 * The values of a report's rows at every place.
 *
 * @param places ascending
 * @param valuesByNode for each row's node, a value per place; NaN where it does not count
 */
@Internal
public record ValueGrid(List<Place> places, Map<Integer, double[]> valuesByNode) {}
