package io.rankgrove.views.trend;

import io.rankgrove.model.internal.base.OrderStatistics;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.stream.IntStream;

/** A series as a line of bars. */
final class Sparkline {
  private static final String BARS = "▁▂▃▄▅▆▇█";
  private static final char ABSENT = '·';
  private static final int MOST_BARS = 40;

  /** The bars span at least this part of the level, so that slight noise looks flat. */
  private static final double LEAST_SPAN = 0.25;

  private Sparkline() {}

  /**
   * In a long series a bar is the median of several runs. Values far from all levels are cut off,
   * so that an outlier does not flatten a step.
   */
  static String of(double[] values, double[] levels) {
    int count = Math.min(values.length, MOST_BARS);
    double[] bars = new double[count];
    for (int bar = 0; bar < count; bar++) {
      int from = (int) ((long) bar * values.length / count);
      int to = (int) ((bar + 1L) * values.length / count);
      bars[bar] = new OrderStatistics(Arrays.copyOfRange(values, from, to)).median();
    }
    DoubleSummaryStatistics fitted =
        Arrays.stream(levels).filter(level -> level != 0).summaryStatistics();
    double[] misses =
        IntStream.range(0, values.length)
            .filter(run -> values[run] != 0)
            .mapToDouble(run -> Math.abs(values[run] - levels[run]))
            .toArray();
    double noise = misses.length == 0 ? 0 : new OrderStatistics(misses).median();
    double middle = (fitted.getMin() + fitted.getMax()) / 2;
    double span =
        Math.max(fitted.getMax() - fitted.getMin() + 6 * noise, LEAST_SPAN * Math.abs(middle));
    StringBuilder line = new StringBuilder();
    for (double value : bars) {
      int height = (int) Math.floor(BARS.length() * (0.5 + (value - middle) / span) - 1e-6);
      line.append(
          value == 0 ? ABSENT : BARS.charAt(Math.max(0, Math.min(BARS.length() - 1, height))));
    }
    return line.toString();
  }
}
