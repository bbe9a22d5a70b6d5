package io.rankgrove.model.frame;

import io.rankgrove.model.Combine;
import io.rankgrove.model.internal.tree.Cells;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries numbers from old rows to new ones. NaN is skipped, and a row that gets none is NaN. */
record RowMapping(Rows rows, int nodeCount, List<Block> blocks) {
  /**
   * The rows that move from one old location to one new location.
   *
   * @param layout the position of a new location that has the same nodes as that one
   */
  record Block(int oldStart, RowPattern pattern, int newStart, int layout) {}

  double[] combine(double[] values, Combine rule) {
    double[] result = Cells.absent(rows.size());
    combineInto(result, values, 1, rule);
    return result;
  }

  /** Combines a multiple of the old rows' values with what the new rows hold. */
  void combineInto(double[] result, double[] values, double factor, Combine rule) {
    forEachBlock(moves -> moves.combine(values, factor, rule, result));
  }

  double[] first(double[] values) {
    double[] result = Cells.absent(rows.size());
    firstInto(result, values);
    return result;
  }

  /** Fills the new rows that are still NaN. */
  void firstInto(double[] result, double[] values) {
    forEachBlock(moves -> moves.first(values, result));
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
    forEachBlock(moves -> moves.sumAndCount(values, result, counts));
    if (reduction == Aggregate.MEAN) {
      Arrays.setAll(result, row -> result[row] / counts[row]);
      return result;
    }
    double[][] groups = new double[rows.size()][];
    Arrays.setAll(groups, row -> new double[counts[row]]);
    Arrays.fill(counts, 0);
    forEachBlock(moves -> moves.gather(values, groups, counts));
    Arrays.setAll(result, row -> counts[row] == 0 ? Double.NaN : reduction.apply(groups[row]));
    return result;
  }

  private void forEachBlock(Consumer<Moves> action) {
    Moves moves = new Moves();
    for (Block block : blocks) {
      moves.turnTo(block);
      action.accept(moves);
    }
  }

  /**
   * Old row {@code oldStart + from[i]} goes to new row {@code newStart + to[i]}. It holds one block
   * at a time, since arrays for them all would be as large as a column.
   */
  private final class Moves {
    private final int[] placeOfNode = new int[nodeCount];
    private @Nullable Block last;
    private int[] from = {};
    private int[] to = {};
    private int size;
    private int oldStart;
    private int newStart;

    void turnTo(Block block) {
      boolean sameLayout = last != null && last.layout() == block.layout();
      boolean samePattern = last != null && last.pattern() == block.pattern();
      if (!sameLayout) {
        placeNodes(rows.start(block.layout()), rows.end(block.layout()));
      }
      if (!sameLayout || !samePattern) {
        placeRows(block.pattern());
      }
      last = block;
      oldStart = block.oldStart();
      newStart = block.newStart();
    }

    private void placeNodes(int start, int end) {
      for (int row = start; row < end; row++) {
        placeOfNode[rows.node(row)] = row - start;
      }
    }

    private void placeRows(RowPattern pattern) {
      size = pattern.size;
      if (from.length < size) {
        from = new int[size];
        to = new int[size];
      }
      pattern.writeRows(from);
      for (int i = 0; i < size; i++) {
        to[i] = placeOfNode[pattern.newNode(from[i])];
      }
    }

    void combine(double[] values, double factor, Combine rule, double[] result) {
      for (int i = 0; i < size; i++) {
        int row = newStart + to[i];
        // Adding 0 keeps a negated 0 from being printed as -0.
        result[row] = rule.apply(result[row], factor * values[oldStart + from[i]] + 0);
      }
    }

    void first(double[] values, double[] result) {
      for (int i = 0; i < size; i++) {
        if (Double.isNaN(result[newStart + to[i]])) {
          result[newStart + to[i]] = values[oldStart + from[i]];
        }
      }
    }

    void sumAndCount(double[] values, double[] sums, int[] counts) {
      for (int i = 0; i < size; i++) {
        double value = values[oldStart + from[i]];
        if (!Double.isNaN(value)) {
          sums[newStart + to[i]] += value;
          counts[newStart + to[i]]++;
        }
      }
    }

    void gather(double[] values, double[][] groups, int[] counts) {
      for (int i = 0; i < size; i++) {
        double value = values[oldStart + from[i]];
        if (!Double.isNaN(value)) {
          groups[newStart + to[i]][counts[newStart + to[i]]++] = value;
        }
      }
    }
  }
}
