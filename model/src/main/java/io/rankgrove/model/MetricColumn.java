package io.rankgrove.model;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;

/**
 * One metric's numbers for the nodes of a {@link Shape}, by position. NaN means absent.
 *
 * <p>Arrays are not copied: a caller must not change one that it gave or was given.
 */
public final class MetricColumn {
  /** Of what is sent. Names that are derived when reading, such as a partner's, may be longer. */
  private static final int MAX_NAME_LENGTH = 1024;

  private final Metric metric;
  private final Map<Field, double[]> fields;

  private MetricColumn(Metric metric, Map<Field, double[]> fields) {
    this.metric = metric;
    this.fields = fields;
  }

  public static MetricColumn of(Metric metric, double... values) {
    return new MetricColumn(metric, new EnumMap<>(Map.of(Field.VALUE, values)));
  }

  /** Takes over an {@link EnumMap} that has at least the values. */
  @Internal
  public static MetricColumn ofFields(Metric metric, Map<Field, double[]> fields) {
    return new MetricColumn(metric, fields);
  }

  /** This column with one more field, or with that field replaced. */
  public MetricColumn with(Field field, double... numbers) {
    Map<Field, double[]> more = new EnumMap<>(fields);
    more.put(field, numbers);
    return new MetricColumn(metric, more);
  }

  public Metric metric() {
    return metric;
  }

  /** The fields that this column has, in the order of {@link Field}. */
  public Map<Field, double[]> fields() {
    return Collections.unmodifiableMap(fields);
  }

  void check(int nodeCount) {
    int nameLength = metric.name().length() + metric.unit().length();
    if (nameLength > MAX_NAME_LENGTH) {
      throw RejectReason.BAD_COLUMN.because(
          "metric '%.40s' has %,d characters with its unit, past the limit of %,d; shorten its name",
          metric.name(), nameLength, MAX_NAME_LENGTH);
    }
    fields.forEach((field, numbers) -> check(field, numbers, nodeCount));
    if (metric.ratio() != fields.containsKey(Field.DENOMINATOR)) {
      throw RejectReason.BAD_COLUMN.because(
          "metric '%s' must have denominators if it is a ratio, and only then", metric.name());
    }
    int statistics = 0;
    for (Field statistic : Field.STATISTICS) {
      statistics += fields.containsKey(statistic) ? 1 : 0;
    }
    if (statistics > 0 && statistics < Field.STATISTICS.size()) {
      throw RejectReason.BAD_COLUMN.because(
          "metric '%s' has some per-call statistics; give count, sum, sum of squares, min and max,"
              + " or none of them",
          metric.name());
    }
  }

  private void check(Field field, double[] numbers, int nodeCount) {
    if (numbers.length != nodeCount) {
      throw RejectReason.BAD_COLUMN.because(
          "the %s column of metric '%s' has length %,d but the shape has %,d nodes; give one number"
              + " per node, NaN where there is none",
          wordsFor(field), metric.name(), numbers.length, nodeCount);
    }
    double least = field == Field.LAPS || field == Field.COUNT ? 0 : -Double.MAX_VALUE;
    for (int node = 0; node < numbers.length; node++) {
      if (numbers[node] < least || numbers[node] > Double.MAX_VALUE) {
        throw RejectReason.BAD_COLUMN.because(
            "the %s column of metric '%s' holds %s at node %d; numbers must be finite, and laps and"
                + " counts not negative",
            wordsFor(field), metric.name(), numbers[node], node);
      }
    }
  }

  private static String wordsFor(Field field) {
    return field.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
