package io.rankgrove.model.internal.assemble;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Field;
import io.rankgrove.model.Metric;
import io.rankgrove.model.frame.ColumnInfo;
import io.rankgrove.model.frame.Quantity;
import io.rankgrove.model.internal.read.ResolvedRank;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.model.internal.tree.CellsSum;
import io.rankgrove.model.internal.tree.TimeMetrics;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One column of a job, read straight from its ranks' cells.
 *
 * @param stored the metric as ranks declare it
 * @param info its value or its laps, under the name that frames show
 */
public record Measure(Metric stored, ColumnInfo info) {
  /** Whether its numbers may be added over nodes. */
  public boolean isAdditive() {
    return isLaps() || (stored.combine() == Combine.SUM && !stored.ratio());
  }

  /** Whether it is a time, or a count of samples or cycles that stands for one. */
  public boolean isTime() {
    return !isLaps() && TimeMetrics.isTime(stored);
  }

  public Combine combine() {
    return isLaps() ? Combine.SUM : stored.combine();
  }

  /** One thread's cells with only what this measure needs, or null if it has none. */
  public @Nullable Cells ofThread(Map<Metric, Cells> thread) {
    Cells cells = thread.get(stored);
    if (cells == null || !isLaps()) {
      return cells == null ? null : cells.keeping(this::reads);
    }
    double[] laps = cells.fields().get(Field.LAPS);
    return laps == null ? null : new Cells(cells.nodes(), new EnumMap<>(Map.of(Field.VALUE, laps)));
  }

  /** A rank's cells with its threads combined, or null if it has none. */
  public @Nullable Cells ofRank(ResolvedRank rank) {
    CellsSum sum = new CellsSum(combine());
    boolean any = false;
    for (Map<Metric, Cells> thread : rank.threads().values()) {
      Cells cells = ofThread(thread);
      if (cells != null) {
        sum.add(cells);
        any = true;
      }
    }
    return any ? sum.total() : null;
  }

  /** The numbers of such cells in the column's unit. The caller must not change them. */
  public double[] inUnit(Cells cells) {
    double[] unscaled = unscaled(cells);
    return isLaps() || stored.scale() == 1
        ? unscaled
        : divide(unscaled, stored.scale(), new double[unscaled.length]);
  }

  /** The first half of {@link #inUnit}, which copies only a ratio's numbers. */
  double[] unscaled(Cells cells) {
    double[] raw = cells.values();
    if (isLaps() || !stored.ratio()) {
      return raw;
    }
    double[] denominators = cells.fields().getOrDefault(Field.DENOMINATOR, raw);
    double[] numbers = new double[raw.length];
    Arrays.setAll(numbers, i -> denominators[i] == 0 ? Double.NaN : raw[i] / denominators[i]);
    return numbers;
  }

  /** The second half, in place. */
  double[] scale(double[] numbers) {
    return isLaps() || stored.scale() == 1 ? numbers : divide(numbers, stored.scale(), numbers);
  }

  private static double[] divide(double[] numbers, double divisor, double[] quotients) {
    for (int i = 0; i < numbers.length; i++) {
      quotients[i] = numbers[i] / divisor;
    }
    return quotients;
  }

  /** Whether {@link #ofThread} hands out these numbers of the stored metric. */
  boolean reads(Field field) {
    return isLaps() ? field == Field.LAPS : field == Field.VALUE || field == Field.DENOMINATOR;
  }

  boolean isLaps() {
    return info.quantity() == Quantity.LAPS;
  }
}
