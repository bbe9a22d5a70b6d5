package io.rankgrove.model.frame;

import io.rankgrove.model.Combine;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Carries numbers from old rows to new ones. NaN is skipped, and a row that gets none is NaN. */
final class RowMapping {
  /** Old row {@code oldStart + from[i]} goes to new row {@code newStart + to[i]}. */
  static final class Block {
    private final int oldStart;
    private final int[] from;
    private final int newStart;
    private final int[] to;

    Block(int oldStart, int[] from, int newStart, int[] to) {
      this.oldStart = oldStart;
      this.from = from;
      this.newStart = newStart;
      this.to = to;
    }

    private void combine(double[] values, double factor, Combine rule, double[] result) {
      for (int i = 0; i < from.length; i++) {
        int row = newStart + to[i];
        // Adding 0 keeps a negated 0 from being printed as -0.
        result[row] = rule.apply(result[row], factor * values[oldStart + from[i]] + 0);
      }
    }

    private void first(double[] values, double[] result) {
      for (int i = 0; i < from.length; i++) {
        if (Double.isNaN(result[newStart + to[i]])) {
          result[newStart + to[i]] = values[oldStart + from[i]];
        }
      }
    }

    private void tally(double[] values, double[] sums, int[] counts) {
      for (int i = 0; i < from.length; i++) {
        double value = values[oldStart + from[i]];
        if (!Double.isNaN(value)) {
          sums[newStart + to[i]] += value;
          counts[newStart + to[i]]++;
        }
      }
    }

    private void gather(double[] values, double[][] groups, int[] counts) {
      for (int i = 0; i < from.length; i++) {
        double value = values[oldStart + from[i]];
        if (!Double.isNaN(value)) {
          groups[newStart + to[i]][counts[newStart + to[i]]++] = value;
        }
      }
    }
  }

  private final Rows rows;
  private final List<Block> blocks;

  RowMapping(Rows rows, List<Block> blocks) {
    this.rows = rows;
    this.blocks = blocks;
  }

  /** The new rows. */
  Rows rows() {
    return rows;
  }

  double[] combine(double[] values, Combine rule) {
    double[] result = Columns.absent(rows.size());
    combineInto(result, values, 1, rule);
    return result;
  }

  /** Combines a multiple of the old rows' values with what the new rows hold. */
  void combineInto(double[] result, double[] values, double factor, Combine rule) {
    blocks.forEach(block -> block.combine(values, factor, rule, result));
  }

  double[] first(double[] values) {
    double[] result = Columns.absent(rows.size());
    firstInto(result, values);
    return result;
  }

  /** Fills the new rows that are still NaN. */
  void firstInto(double[] result, double[] values) {
    blocks.forEach(block -> block.first(values, result));
  }

  /** The value that all of a new row's old rows have, or {@code otherwise} where they differ. */
  double[] agreed(double[] values, double otherwise) {
    double[] result = combine(values, Combine.MIN);
    double[] most = combine(values, Combine.MAX);
    Arrays.setAll(result, row -> result[row] < most[row] ? otherwise : result[row]);
    return result;
  }

  double[] reduce(double[] values, Reduction reduction) {
    Optional<Combine> rule = Aggregate.pairwise(reduction);
    if (rule.isPresent()) {
      return combine(values, rule.get());
    }
    double[] result = new double[rows.size()];
    int[] counts = new int[rows.size()];
    blocks.forEach(block -> block.tally(values, result, counts));
    if (reduction == Aggregate.MEAN) {
      Arrays.setAll(result, row -> result[row] / counts[row]);
      return result;
    }
    double[][] groups = new double[rows.size()][];
    Arrays.setAll(groups, row -> new double[counts[row]]);
    Arrays.fill(counts, 0);
    blocks.forEach(block -> block.gather(values, groups, counts));
    Arrays.setAll(result, row -> counts[row] == 0 ? Double.NaN : reduction.apply(groups[row]));
    return result;
  }
}
