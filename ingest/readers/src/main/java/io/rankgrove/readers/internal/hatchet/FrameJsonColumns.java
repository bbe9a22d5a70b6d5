package io.rankgrove.readers.internal.hatchet;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Field;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.frame.ColumnInfo;
import io.rankgrove.model.frame.Quantity;
import io.rankgrove.model.internal.assemble.MetricNames;
import io.rankgrove.model.internal.tree.ToolStatistics;
import io.rankgrove.readers.internal.ReadErrors;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gathers the columns of a JSON frame into the metrics that gave them. */
final class FrameJsonColumns {
  private static final Map<Field, Quantity> STATISTICS =
      Map.of(
          Field.COUNT, Quantity.COUNT,
          Field.SUM, Quantity.SUM,
          Field.SUM_OF_SQUARES, Quantity.SUM_OF_SQUARES,
          Field.MIN, Quantity.MIN,
          Field.MAX, Quantity.MAX);

  /** Enough to give back a scale such as 1e9 from a quotient that was rounded. */
  private static final MathContext SCALE_DIGITS = new MathContext(12);

  final Set<String> inclusive = new HashSet<>();
  final Set<String> exclusive = new HashSet<>();
  final Set<String> threadScoped = new HashSet<>();
  final Map<String, String> units = new HashMap<>();

  /** Every column, in the order of the rows' values. */
  final Set<String> order = new LinkedHashSet<>();

  /** Null for a file of release 0.1, which does not say. */
  private @Nullable Map<String, Combine> combines;

  /**
   * A metric, with the column of each of its fields.
   *
   * @param alone whether the file lacks its other form, which must then not be derived
   */
  record Fields(Metric metric, Map<Field, String> columns, boolean alone) {}

  void combine(Map<String, String> words) {
    Map<String, Combine> given = new HashMap<>();
    words.forEach(
        (name, word) -> {
          if (!word.matches("sum|min|max")) {
            throw new BadInputException(
                "'combine' takes sum, min or max, not '%.40s'".formatted(word));
          }
          given.put(name, Combine.valueOf(word.toUpperCase(Locale.ROOT)));
        });
    combines = given;
  }

  /**
   * A column that is no part of a listed metric, such as a maximum by itself, is one of its own.
   */
  List<Fields> metrics(RowTable table, Map<String, String> metadata) {
    Set<String> left = new LinkedHashSet<>(order);
    left.retainAll(table.metricNames());
    List<String> listed = left.stream().filter(this::isListed).toList();
    listed.forEach(left::remove);
    List<Fields> metrics = new ArrayList<>();
    for (String name : listed) {
      metrics.add(gather(declare(name, metadata), left, table));
    }
    for (String name : left) {
      metrics.add(new Fields(declare(name, metadata), Map.of(Field.VALUE, name), isAlone(name)));
    }
    return metrics;
  }

  /** A sum has both forms unless one was left out, so a metric by itself may be a peak. */
  Optional<String> doubt(List<Fields> metrics, Map<String, String> metadata) {
    List<String> names =
        metrics.stream()
            .filter(one -> one.alone && isListed(one.metric.name()))
            .map(one -> one.metric.name())
            .filter(new ToolStatistics(metadata)::addsUp)
            .toList();
    return combines != null || names.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "the file does not say how the ranks and threads of %s combine, so they are added"
                .formatted(ReadErrors.some(names)));
  }

  /** One location's columns, given the numbers of each of the file's. */
  static List<MetricColumn> fill(List<Fields> metrics, Function<String, double[]> numbers) {
    List<MetricColumn> filled = new ArrayList<>();
    for (Fields one : metrics) {
      MetricColumn column = MetricColumn.of(one.metric);
      for (Map.Entry<Field, String> field : one.columns.entrySet()) {
        column = column.with(field.getKey(), numbers.apply(field.getValue()));
      }
      filled.add(column);
      if (one.alone && one.metric.combine() == Combine.SUM) {
        double[] values = requireNonNull(column.fields().get(Field.VALUE));
        filled.add(MetricColumn.of(MetricNames.withheldPartner(one.metric), values));
      }
    }
    return filled;
  }

  private Fields gather(Metric plain, Set<String> left, RowTable table) {
    Metric metric = plain;
    Map<Field, String> columns = new EnumMap<>(Map.of(Field.VALUE, plain.name()));
    String numerator = nameOf(plain, Quantity.NUMERATOR);
    String denominator = nameOf(plain, Quantity.DENOMINATOR);
    if (plain.combine() == Combine.SUM && left.containsAll(List.of(numerator, denominator))) {
      columns.putAll(Map.of(Field.VALUE, numerator, Field.DENOMINATOR, denominator));
      double scale = scaleOf(plain.name(), numerator, denominator, table);
      metric =
          new Metric(
              plain.name(),
              plain.unit(),
              scale,
              plain.inclusive(),
              plain.threadScoped(),
              Combine.SUM,
              true);
    }
    String laps = nameOf(plain, Quantity.LAPS);
    if (left.contains(laps) && ownsLaps(plain, laps) && !hasNegative(table, laps)) {
      columns.put(Field.LAPS, laps);
    }
    if (STATISTICS.values().stream().allMatch(quantity -> left.contains(nameOf(plain, quantity)))
        && !hasNegative(table, nameOf(plain, Quantity.COUNT))) {
      STATISTICS.forEach((field, quantity) -> columns.put(field, nameOf(plain, quantity)));
      left.remove(nameOf(plain, Quantity.MEAN));
      left.remove(nameOf(plain, Quantity.STDDEV));
    }
    columns.values().forEach(left::remove);
    return new Fields(metric, columns, isAlone(plain.name()));
  }

  /** Both forms share the name of their laps, which follow the form that was measured. */
  private boolean ownsLaps(Metric metric, String laps) {
    List<String> names = List.copyOf(order);
    int partner = names.indexOf(metric.partner().name());
    return partner < names.indexOf(metric.name())
        || partner > names.indexOf(laps)
        || !isListed(names.get(partner));
  }

  private Metric declare(String name, Map<String, String> metadata) {
    Combine combine = new ToolStatistics(metadata).combineOf(name);
    if (!isListed(name) && name.matches("(min|max)\\..*")) {
      combine = name.startsWith("min") ? Combine.MIN : Combine.MAX;
    }
    return new Metric(
        name,
        units.getOrDefault(name, ""),
        1,
        isInclusive(name),
        threadScoped.contains(name),
        combines == null ? combine : combines.getOrDefault(name, combine),
        false);
  }

  private boolean isListed(String name) {
    return inclusive.contains(name) || exclusive.contains(name);
  }

  private boolean isInclusive(String name) {
    return TableFragments.listed(name, inclusive, exclusive, "").inclusive();
  }

  private boolean isAlone(String name) {
    return !order.contains(Metric.partnerName(name, isInclusive(name)));
  }

  private static String nameOf(Metric metric, Quantity quantity) {
    return new ColumnInfo(metric, quantity).name();
  }

  private static boolean hasNegative(RowTable table, String column) {
    return table.rows().anyMatch(row -> table.get(column, row) < 0);
  }

  private static double scaleOf(
      String value, String numerator, String denominator, RowTable table) {
    return table
        .rows()
        .mapToDouble(
            row -> table.get(numerator, row) / table.get(denominator, row) / table.get(value, row))
        .filter(scale -> scale > 0 && Double.isFinite(scale))
        .map(scale -> new BigDecimal(scale, SCALE_DIGITS).doubleValue())
        .findFirst()
        .orElse(1);
  }
}
