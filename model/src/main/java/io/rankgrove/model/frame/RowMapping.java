package io.rankgrove.model.frame;

import io.rankgrove.model.Combine;
import java.util.Arrays;

/** Carries numbers from old rows to new ones. NaN is skipped, and a row that gets none is NaN. */
final class RowMapping {
  static final int DROPPED = -1;

  private final Rows rows;
  private final int[] targets;
  private final boolean unchanged;

  RowMapping(Rows rows, int[] targets) {
    this.rows = rows;
    this.targets = targets;
    int same = 0;
    while (same < targets.length && targets[same] == same) {
      same++;
    }
    unchanged = same == targets.length && same == rows.size();
  }

  /** The new rows. */
  Rows rows() {
    return rows;
  }

  double[] combine(double[] values, Combine rule) {
    if (unchanged) {
      return values;
    }
    double[] result = Columns.absent(rows.size());
    for (int row = 0; row < targets.length; row++) {
      int target = targets[row];
      if (target != DROPPED) {
        result[target] = rule.apply(result[target], values[row]);
      }
    }
    return result;
  }

  double[] first(double[] values) {
    if (unchanged) {
      return values;
    }
    double[] result = Columns.absent(rows.size());
    for (int row = targets.length - 1; row >= 0; row--) {
      if (counts(row, values)) {
        result[targets[row]] = values[row];
      }
    }
    return result;
  }

  /** The value that all of a new row's old rows have, or {@code otherwise} where they differ. */
  double[] agreed(double[] values, double otherwise) {
    double[] least = combine(values, Combine.MIN);
    double[] most = combine(values, Combine.MAX);
    double[] result = new double[least.length];
    Arrays.setAll(result, row -> least[row] < most[row] ? otherwise : least[row]);
    return result;
  }

  double[] reduce(double[] values, Reduction reduction) {
    if (reduction == Aggregate.MEAN) {
      return mean(values);
    }
    return Aggregate.pairwise(reduction)
        .map(rule -> combine(values, rule))
        .orElseGet(() -> reduceEach(values, reduction));
  }

  private double[] mean(double[] values) {
    double[] sums = new double[rows.size()];
    int[] counts = new int[rows.size()];
    for (int row = 0; row < targets.length; row++) {
      if (counts(row, values)) {
        sums[targets[row]] += values[row];
        counts[targets[row]]++;
      }
    }
    Arrays.setAll(sums, row -> sums[row] / counts[row]);
    return sums;
  }

  private double[] reduceEach(double[] values, Reduction reduction) {
    int[] counts = new int[rows.size()];
    for (int row = 0; row < targets.length; row++) {
      if (counts(row, values)) {
        counts[targets[row]]++;
      }
    }
    double[][] groups = new double[rows.size()][];
    Arrays.setAll(groups, row -> new double[counts[row]]);
    for (int row = targets.length - 1; row >= 0; row--) {
      if (counts(row, values)) {
        groups[targets[row]][--counts[targets[row]]] = values[row];
      }
    }
    return Arrays.stream(groups)
        .mapToDouble(group -> group.length == 0 ? Double.NaN : reduction.apply(group))
        .toArray();
  }

  private boolean counts(int row, double[] values) {
    return targets[row] != DROPPED && !Double.isNaN(values[row]);
  }
}
