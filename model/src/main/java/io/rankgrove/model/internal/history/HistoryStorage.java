package io.rankgrove.model.internal.history;

import io.rankgrove.model.Layer;
import io.rankgrove.model.internal.tree.Cells;

/** Where a {@link HistoryWriter} keeps one job's windows. Used by one thread at a time. */
public interface HistoryStorage {
  HistoryExtent extent();

  void saveExtent(HistoryExtent extent);

  /** Combines sums or loads into a layer that has a window's number in place of a rank. */
  void addCells(HistoryTable table, Layer layer, int metricId, Cells cells);

  /** Combines the sums and loads of one window into those of another, and removes them. */
  void moveWindow(int from, int to);

  /** Adds to a thread's paths, in a layer that has a window's number as its own. */
  void addPaths(Layer layer, int metricId, Cells cells);

  /** Has the paths joined into the extent's windows, which have changed, now or by and by. */
  void joinPaths();
}
