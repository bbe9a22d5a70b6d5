package io.rankgrove.merge.internal.active;

import io.rankgrove.merge.internal.store.HeapColumn;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Layer;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.model.internal.tree.CellsSum;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * What one thread's windows of paths have gained since the checkpoint of its totals, with which
 * they are written. A reader adds it to what the store has.
 */
final class PathGains {
  private static final int SUM_BYTES = 300;

  /** A value, with its part of the node's id. */
  private static final int NUMBER_BYTES = 12;

  /** By window and then metric, each in half of the key. */
  private final SortedMap<Long, CellsSum> sums = new TreeMap<>();

  private long heapBytes;

  /** Keeps none of the given numbers' arrays. */
  void add(int window, int metricId, Cells cells) {
    long key = (long) window << Integer.SIZE | metricId;
    CellsSum sum = sums.get(key);
    if (sum == null) {
      sum = new CellsSum(Combine.SUM);
      sums.put(key, sum);
      heapBytes += SUM_BYTES;
    }
    long before = sum.numbers();
    sum.addCopy(cells);
    heapBytes += NUMBER_BYTES * (sum.numbers() - before);
  }

  /** Gives a column for each window and metric, whose arrays are never changed afterwards. */
  void forEach(Layer thread, Interval starts, Consumer<HeapColumn> action) {
    sums.forEach(
        (key, sum) -> {
          int window = (int) (key >>> Integer.SIZE);
          if (starts.holds(window)) {
            action.accept(
                new HeapColumn(
                    new Layer(thread.rank(), thread.thread(), window),
                    key.intValue(),
                    List.of(sum.total())));
          }
        });
  }

  void clear() {
    sums.clear();
    heapBytes = 0;
  }

  long heapBytes() {
    return heapBytes;
  }
}
