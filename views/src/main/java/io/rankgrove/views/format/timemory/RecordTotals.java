package io.rankgrove.views.format.timemory;

import io.rankgrove.model.Combine;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.readers.internal.timemory.Component;
import java.util.Arrays;

/**
 * The numbers of one record while rows are folded into it. NaN means absent.
 *
 * <p>{@code accum} and {@code difference}, which is {@code value - accum}, have an item per raw
 * item. The statistics have one per part of the component, in the metric's unit.
 */
final class RecordTotals {
  final double[] accum;
  final double[] difference;
  final double[] sum;
  final double[] sqr;
  final double[] min;
  final double[] max;
  double laps;
  double count;

  private final Combine combine;

  RecordTotals(Component component) {
    accum = Cells.absent(component.layout().width());
    difference = Cells.absent(accum.length);
    sum = Cells.absent(component.parts().size());
    sqr = Cells.absent(sum.length);
    min = Cells.absent(sum.length);
    max = Cells.absent(sum.length);
    combine = component.parts().get(0).metric().combine();
  }

  boolean isAbsent() {
    return Arrays.stream(accum).allMatch(Double::isNaN);
  }

  RecordTotals add(RecordTotals other) {
    laps += other.laps;
    count += other.count;
    fold(accum, other.accum, 1, combine);
    fold(difference, other.difference, 1, Combine.SUM);
    foldStatistics(other, 1);
    return this;
  }

  /**
   * Takes a child out as timemory does: laps and count stay, and the child widens min and max. An
   * extreme has no share to take out.
   */
  void subtract(RecordTotals child) {
    if (combine == Combine.SUM) {
      fold(accum, child.accum, -1, Combine.SUM);
      fold(difference, child.difference, -1, Combine.SUM);
      if (count > 0) {
        foldStatistics(child, -1);
      }
    }
  }

  private void foldStatistics(RecordTotals other, int sign) {
    fold(sum, other.sum, sign, Combine.SUM);
    fold(sqr, other.sqr, sign, Combine.SUM);
    fold(min, other.min, 1, Combine.MIN);
    fold(max, other.max, 1, Combine.MAX);
  }

  private static void fold(double[] into, double[] other, int sign, Combine how) {
    Arrays.setAll(into, item -> how.apply(into[item], sign * other[item]));
  }
}
