package io.rankgrove.model.internal.assemble;

import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.model.internal.tree.CellsSum;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * One measure's values for a run of node ids, added by place and read back by node. The id range
 * starts open-ended, and is halved whenever the values exceed the budget.
 *
 * @param <P> whatever values are combined for, such as a rank
 */
public final class ValueBatch<P extends Comparable<P>> {
  /** Values are turned from place order into node order in blocks that fit a processor's cache. */
  private static final int BLOCK_VALUES = 32_768;

  private final Measure measure;
  private final int firstNode;
  private final long budget;
  private final SortedMap<P, CellsSum> sums = new TreeMap<>();
  private final SortedSet<P> places = new TreeSet<>();
  private int endNode = Integer.MAX_VALUE;
  private int highestNode;
  private long held;

  /** Takes one node's values, which it may change, and their positions, which it may not. */
  @FunctionalInterface
  public interface NodeValues {
    void accept(int node, double[] values, int[] places);
  }

  /** The budget is a count of values. One node's values are held even if they exceed it. */
  public ValueBatch(Measure measure, int firstNode, long budget) {
    this.measure = measure;
    this.firstNode = firstNode;
    this.budget = budget;
  }

  /** One past the last node that the batch holds. */
  public int endNode() {
    return endNode;
  }

  /** Every place that was added, with or without values, ascending. */
  public List<P> places() {
    return List.copyOf(places);
  }

  public void add(P place, Map<Metric, Cells> thread) {
    places.add(place);
    Cells cells = measure.ofThread(thread);
    if (cells == null || cells.size() == 0) {
      return;
    }
    highestNode = Math.max(highestNode, cells.nodes()[cells.size() - 1]);
    hold(place, cells);
    while (held > budget && Math.min(endNode - 1, highestNode) > firstNode) {
      endNode = firstNode + (Math.min(endNode, highestNode + 1) - firstNode) / 2;
      Map<P, CellsSum> before = new TreeMap<>(sums);
      sums.clear();
      held = 0;
      before.forEach((earlier, sum) -> hold(earlier, sum.total()));
    }
  }

  /** Gives each wanted node of the batch that has values, ascending. */
  public void forEachNode(BitSet wanted, NodeValues action) {
    List<Cursor> cursors = new ArrayList<>();
    int[] counts = new int[Math.min(endNode, Math.max(highestNode + 1, firstNode)) - firstNode];
    int position = 0;
    for (P place : places) {
      CellsSum sum = sums.remove(place);
      if (sum != null) {
        Cursor cursor = new Cursor(position, sum.total().nodes(), measure.unscaled(sum.total()));
        cursors.add(cursor);
        cursor.count(counts);
      }
      position++;
    }
    long blockValues = Math.max(BLOCK_VALUES, 16L * cursors.size());
    for (int from = 0, to = 0; from < counts.length; from = to) {
      for (long values = 0; to < counts.length && values < blockValues; to++) {
        values += counts[to];
      }
      handOut(cursors, firstNode + from, Arrays.copyOfRange(counts, from, to), wanted, action);
    }
  }

  private void handOut(
      List<Cursor> cursors, int first, int[] counts, BitSet wanted, NodeValues action) {
    double[][] values = new double[counts.length][];
    int[][] positions = new int[counts.length][];
    Arrays.setAll(values, i -> new double[counts[i]]);
    if (Arrays.stream(counts).allMatch(count -> count == cursors.size())) {
      int[] everyPlace = new int[cursors.size()];
      for (int i = 0; i < everyPlace.length; i++) {
        everyPlace[i] = cursors.get(i).place;
        cursors.get(i).scatterDense(values, i);
      }
      Arrays.fill(positions, everyPlace);
    } else {
      Arrays.setAll(positions, i -> new int[counts[i]]);
      int[] filled = new int[counts.length];
      for (Cursor cursor : cursors) {
        cursor.scatter(first, values, positions, filled);
      }
    }
    for (int i = 0; i < counts.length; i++) {
      if (counts[i] > 0 && wanted.get(first + i)) {
        action.accept(first + i, measure.scale(values[i]), positions[i]);
      }
    }
  }

  private void hold(P place, Cells cells) {
    CellsSum sum = sums.computeIfAbsent(place, unused -> new CellsSum(measure.combine()));
    held -= sum.numbers();
    sum.add(cells.slice(positionOf(firstNode, cells), positionOf(endNode, cells)));
    held += sum.numbers();
  }

  private static int positionOf(int node, Cells cells) {
    int found = Arrays.binarySearch(cells.nodes(), node);
    return found < 0 ? -found - 1 : found;
  }

  private final class Cursor {
    private final int place;
    private final int[] nodes;
    private final double[] numbers;
    private int next;

    Cursor(int place, int[] nodes, double[] numbers) {
      this.place = place;
      this.nodes = nodes;
      this.numbers = numbers;
    }

    void count(int[] counts) {
      for (int i = 0; i < nodes.length; i++) {
        counts[nodes[i] - firstNode] += Double.isNaN(numbers[i]) ? 0 : 1;
      }
    }

    /** For a block in which every place has a value at every node. */
    void scatterDense(double[][] values, int position) {
      int from = next;
      for (int node = 0; node < values.length; node++) {
        values[node][position] = numbers[from + node];
      }
      next += values.length;
    }

    void scatter(int first, double[][] values, int[][] positions, int[] filled) {
      int i = next;
      for (; i < nodes.length && nodes[i] - first < filled.length; i++) {
        if (!Double.isNaN(numbers[i])) {
          int node = nodes[i] - first;
          values[node][filled[node]] = numbers[i];
          positions[node][filled[node]++] = place;
        }
      }
      next = i;
    }
  }
}
