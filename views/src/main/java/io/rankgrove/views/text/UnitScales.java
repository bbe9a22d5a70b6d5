package io.rankgrove.views.text;

import io.rankgrove.model.internal.tree.Units;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Tells a program what the units of an answer are in seconds or bytes, so that it needs no table of
 * them.
 */
public final class UnitScales {
  public static final String FIELD = "unitScales";

  private UnitScales() {}

  /**
   * For each unit of time or size, an object such as {@code {"s": 0.001}} or {@code {"B": 1024}}.
   */
  public static Map<String, Map<String, Double>> of(Stream<String> units) {
    Map<String, Map<String, Double>> scales = new TreeMap<>();
    for (String unit : units.filter(name -> !name.isBlank()).distinct().toList()) {
      for (String base : List.of("s", "B")) {
        Units.factor(unit, base).ifPresent(factor -> scales.put(unit, Map.of(base, factor)));
      }
    }
    return scales;
  }
}
