package io.rankgrove.model.internal.history;

import io.rankgrove.model.Layer;
import io.rankgrove.model.internal.tree.Cells;
import java.util.List;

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

  /** Has every rank's paths in some windows combined into those of another, now or by and by. */
  void movePaths(List<Integer> from, int to);
}
