package io.rankgrove.readers.internal.hdf5;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Field;
import io.rankgrove.model.Metric;
import io.rankgrove.model.frame.ColumnInfo;
import io.rankgrove.model.frame.Quantity;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Turns the columns of a frame back into the metrics and fields that they came from. A column that
 * was saved without the rest of its metric becomes a metric by itself.
 */
final class StoredColumns {
  /** A column of the file, and what to multiply it by to have raw values. */
  record Source(int column, double factor) {}

  private StoredColumns() {}

  static Map<Metric, Map<Field, Source>> byMetric(List<ColumnInfo> columns) {
    Map<Metric, Map<Quantity, Integer>> families = new LinkedHashMap<>();
    for (int column = 0; column < columns.size(); column++) {
      ColumnInfo info = columns.get(column);
      families
          .computeIfAbsent(info.metric(), unused -> new EnumMap<>(Quantity.class))
          .put(info.quantity(), column);
    }
    Map<Metric, Map<Field, Source>> metrics = new LinkedHashMap<>();
    families.forEach(
        (metric, positions) -> {
          Set<Quantity> restored = restorable(metric, positions.keySet());
          positions.forEach(
              (quantity, column) -> {
                if (!restored.contains(quantity)) {
                  metrics.put(
                      alone(columns.get(column)), Map.of(Field.VALUE, new Source(column, 1)));
                  return;
                }
                double factor = quantity == Quantity.VALUE ? metric.scale() : 1;
                quantity
                    .field(metric)
                    .ifPresent(
                        field ->
                            metrics
                                .computeIfAbsent(metric, unused -> new EnumMap<>(Field.class))
                                .put(field, new Source(column, factor)));
              });
        });
    return metrics;
  }

  /** The saved quantities that a frame has again, stored or derived, once the metric is sent. */
  private static Set<Quantity> restorable(Metric metric, Set<Quantity> saved) {
    Set<Quantity> restored = EnumSet.noneOf(Quantity.class);
    Set<Quantity> parts =
        metric.ratio() ? Set.of(Quantity.NUMERATOR, Quantity.DENOMINATOR) : Set.of(Quantity.VALUE);
    if (saved.containsAll(parts)) {
      restored.addAll(parts);
      restored.addAll(List.of(Quantity.VALUE, Quantity.LAPS));
      if (saved.containsAll(EnumSet.range(Quantity.COUNT, Quantity.MAX))) {
        restored.addAll(EnumSet.range(Quantity.COUNT, Quantity.STDDEV));
      }
    }
    return restored;
  }

  /** What does not add up is declared as a maximum, from which no other form is derived. */
  private static Metric alone(ColumnInfo info) {
    return new Metric(
        info.name(),
        info.unit(),
        1,
        info.inclusive(),
        info.metric().threadScoped(),
        info.combine().orElse(Combine.MAX),
        false);
  }
}
