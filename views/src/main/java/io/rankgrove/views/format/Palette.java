package io.rankgrove.views.format;

import io.rankgrove.views.text.ColorScale;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;

/** A colour scale laid over the values of one column. */
final class Palette {
  private final ColorScale scale;
  private final boolean inverted;
  private final double low;
  private final double high;

  Palette(double[] values, Style.Coloring coloring, ColorScale unlessChosen) {
    scale = coloring.scale().orElse(unlessChosen);
    inverted = coloring.inverted();
    DoubleSummaryStatistics seen =
        Arrays.stream(values).filter(Double::isFinite).summaryStatistics();
    double least = seen.getCount() == 0 ? 0 : seen.getMin();
    double greatest = seen.getCount() == 0 ? 0 : seen.getMax();
    double reach = Math.max(Math.abs(least), Math.abs(greatest));
    low = coloring.low().orElse(scale == ColorScale.DIVERGING ? -reach : least);
    high = coloring.high().orElse(scale == ColorScale.DIVERGING ? reach : greatest);
  }

  /** The step of the scale that a value falls in. */
  int step(double value) {
    int step = (int) ((value - low) / (high - low) * ColorScale.STEPS);
    return Math.max(0, Math.min(ColorScale.STEPS - 1, step));
  }

  /** The value at which a step starts, and the one before it ends. */
  double start(int step) {
    return low + (high - low) * step / ColorScale.STEPS;
  }

  String escapeCode(int step) {
    return scale.escapeCode(directed(step));
  }

  /** A value's colour as {@code #rrggbb}. Outside a terminal the reds need no steps. */
  String hex(double value) {
    if (scale != ColorScale.REDS) {
      return scale.hex(directed(step(value)));
    }
    double share = high == low ? 1 : (value - low) / (high - low);
    return RedScale.hex(inverted ? 1 - share : share);
  }

  private int directed(int step) {
    return inverted ? ColorScale.STEPS - 1 - step : step;
  }
}
