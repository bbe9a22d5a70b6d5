package io.rankgrove.model.frame;

import io.rankgrove.model.Metric;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Keeps the columns of a metric consistent with each other while rows merge. */
final class MetricColumnGroups {
  private MetricColumnGroups() {}

  static double[] scaled(double[] numbers, double factor) {
    return factor == 1 ? numbers : Arrays.stream(numbers).map(n -> n * factor).toArray();
  }

  /** Each column by its own rule: values add, extremes stay extreme, means are computed anew. */
  static List<Column> merge(List<Column> columns, RowMapping mapping) {
    return carry(columns, column -> merge(column, mapping));
  }

  /**
   * Values and laps by the reduction. Per-call statistics describe calls, not rows, so they are
   * pooled whatever the reduction is. A ratio is summed by its parts, and otherwise loses them.
   */
  static List<Column> reduce(List<Column> columns, RowMapping mapping, Reduction reduction) {
    boolean summing = reduction == Aggregate.SUM;
    return carry(
        columns.stream().filter(column -> summing || !column.info().isRatioPart()).toList(),
        column ->
            column.info().isAmount() && (!summing || column.info().combine().isPresent())
                ? mapping.reduce(column.values(), reduction)
                : merge(column, mapping));
  }

  /** The columns, with those that follow from others computed, and added where they are missing. */
  static List<Column> complete(List<Column> columns) {
    Map<Metric, Map<Quantity, double[]>> byMetric = new LinkedHashMap<>();
    for (Column column : columns) {
      byMetric
          .computeIfAbsent(column.info().metric(), unused -> new EnumMap<>(Quantity.class))
          .put(column.info().quantity(), column.values());
    }
    List<Column> computed = new ArrayList<>();
    byMetric.forEach(
        (metric, given) ->
            Quantity.compute(metric, given)
                .forEach(
                    (quantity, numbers) ->
                        computed.add(new Column(new ColumnInfo(metric, quantity), numbers))));
    // A metric that its source named like a statistic keeps that name.
    Map<String, ColumnInfo> taken = new HashMap<>();
    columns.forEach(column -> taken.put(column.name(), column.info()));
    computed.removeIf(c -> !taken.getOrDefault(c.name(), c.info()).equals(c.info()));
    return replace(columns, computed);
  }

  /** Each new column takes the place of the one with its name, or goes last. */
  static List<Column> replace(List<Column> columns, List<Column> replacements) {
    Map<String, Column> byName = new LinkedHashMap<>();
    columns.forEach(column -> byName.put(column.name(), column));
    replacements.forEach(column -> byName.put(column.name(), column));
    return List.copyOf(byName.values());
  }

  private static List<Column> carry(List<Column> columns, Function<Column, double[]> how) {
    Set<ColumnInfo> present = columns.stream().map(Column::info).collect(Collectors.toSet());
    // A column that is about to be computed only holds its place.
    return complete(
        columns.stream()
            .map(c -> isComputed(c.info(), present) ? c : new Column(c.info(), how.apply(c)))
            .toList());
  }

  private static boolean isComputed(ColumnInfo info, Set<ColumnInfo> present) {
    Map<Quantity, double[]> siblings = new EnumMap<>(Quantity.class);
    for (Quantity quantity : Quantity.values()) {
      if (present.contains(new ColumnInfo(info.metric(), quantity))) {
        siblings.put(quantity, new double[0]);
      }
    }
    return Quantity.compute(info.metric(), siblings).containsKey(info.quantity());
  }

  private static double[] merge(Column column, RowMapping mapping) {
    double[] values = column.values();
    if (column.name().equals(GraphFrame.MISSING_NODE)) {
      return mapping.agreed(values, GraphFrame.ON_BOTH_SIDES);
    }
    if (column.info().quantity() == Quantity.PLAIN) {
      return mapping.first(values);
    }
    // A mean or a ratio that has lost its parts has no weights to merge by.
    return column
        .info()
        .combine()
        .map(rule -> mapping.combine(values, rule))
        .orElseGet(() -> mapping.agreed(values, Double.NaN));
  }
}
