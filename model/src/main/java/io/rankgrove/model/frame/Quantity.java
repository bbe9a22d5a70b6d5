package io.rankgrove.model.frame;

import io.rankgrove.model.Field;
import io.rankgrove.model.Internal;
import io.rankgrove.model.Metric;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;

/**
 * The columns that one metric gives a frame. Most hold a {@link Field} that was sent. The mean, the
 * deviation and the value of a ratio are computed from the others, anew whenever rows merge.
 */
public enum Quantity {
  /** In the metric's unit. */
  VALUE(""),
  /** The parts of a ratio, in raw units. */
  NUMERATOR("numerator."),
  DENOMINATOR("denominator."),
  LAPS("laps."),
  COUNT("count."),
  SUM("sum."),
  SUM_OF_SQUARES("sqr."),
  MIN("min."),
  MAX("max."),
  MEAN("mean."),
  /** The sample deviation between calls; 0 for a single call. */
  STDDEV("stddev."),
  /** A subtree or subgraph sum under a name of its own: treated as a value, listed as no metric. */
  TOTAL(""),
  /** A number that belongs to no metric. Rows that merge keep the first one. */
  PLAIN("");

  private final String prefix;

  Quantity(String prefix) {
    this.prefix = prefix;
  }

  /** The field that this quantity of the metric holds, or nothing if none is sent. */
  @Internal
  public Optional<Field> field(Metric metric) {
    return switch (this) {
      case VALUE -> metric.ratio() ? Optional.empty() : Optional.of(Field.VALUE);
      case NUMERATOR -> metric.ratio() ? Optional.of(Field.VALUE) : Optional.empty();
      case MEAN, STDDEV, TOTAL, PLAIN -> Optional.empty();
      default -> Optional.of(Field.valueOf(name()));
    };
  }

  /** The computed quantities that follow from a metric's other columns, given row by row. */
  @Internal
  public static Map<Quantity, double[]> compute(Metric metric, Map<Quantity, double[]> given) {
    Map<Quantity, double[]> computed = new EnumMap<>(Quantity.class);
    double[] numerator = given.get(NUMERATOR);
    double[] denominator = given.get(DENOMINATOR);
    if (numerator != null && denominator != null) {
      computed.put(VALUE, fill(numerator.length, i -> metric.inUnit(numerator[i], denominator[i])));
    }
    double[] count = given.get(COUNT);
    double[] sum = given.get(SUM);
    double[] squares = given.get(SUM_OF_SQUARES);
    if (count != null && sum != null && squares != null) {
      computed.put(MEAN, fill(count.length, i -> count[i] > 0 ? sum[i] / count[i] : Double.NaN));
      computed.put(STDDEV, fill(count.length, i -> deviation(count[i], sum[i], squares[i])));
    }
    return computed;
  }

  /** timemory's sample deviation: NaN without calls, 0 for a single one. */
  @Internal
  public static double deviation(double count, double sum, double sumOfSquares) {
    if (count < 2) {
      return count > 0 ? 0 : Double.NaN;
    }
    return Math.sqrt(Math.abs((sumOfSquares - sum * sum / count) / (count - 1)));
  }

  String columnName(Metric metric) {
    return prefix + (this == LAPS ? Metric.baseName(metric.name()) : metric.name());
  }

  String unit(Metric metric) {
    return switch (this) {
      case NUMERATOR, DENOMINATOR, LAPS, COUNT -> "";
      case SUM_OF_SQUARES -> metric.unit().isEmpty() ? "" : metric.unit() + "^2";
      default -> metric.unit();
    };
  }

  private static double[] fill(int rows, IntToDoubleFunction formula) {
    double[] numbers = new double[rows];
    Arrays.setAll(numbers, formula);
    return numbers;
  }
}
