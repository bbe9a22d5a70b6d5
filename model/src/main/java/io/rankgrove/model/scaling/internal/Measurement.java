package io.rankgrove.model.scaling.internal;

import io.rankgrove.model.internal.base.OrderStatistics;
import io.rankgrove.model.scaling.Point;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;

/**
 * The values of one call path and metric at one point, pooled over repetitions.
 *
 * @param deviation divides by the number of values
 * @param values empty unless they were asked for
 */
public record Measurement(
    Point point,
    double mean,
    double median,
    double min,
    double max,
    double deviation,
    int repetitions,
    double[] values) {
  private static final double[] NOT_KEPT = {};

  /** Takes ownership of the values. The zeros count too, and there is at least one in all. */
  static Measurement of(Point point, double[] values, int zeros, int repetitions, boolean keep) {
    DoubleSummaryStatistics summary = Arrays.stream(values).summaryStatistics();
    double min = zeros > 0 ? Math.min(0, summary.getMin()) : summary.getMin();
    double max = zeros > 0 ? Math.max(0, summary.getMax()) : summary.getMax();
    int count = values.length + zeros;
    double mean = min == max ? min : summary.getSum() / count;
    double squares = zeros * mean * mean;
    for (double value : values) {
      squares += (value - mean) * (value - mean);
    }
    double[] kept = keep ? Arrays.copyOf(values, count) : NOT_KEPT;
    double median = new OrderStatistics(values, 0, zeros).median();
    return new Measurement(
        point, mean, median, min, max, Math.sqrt(squares / count), repetitions, kept);
  }
}
