package io.rankgrove.model.internal.history;

import io.rankgrove.model.Layer;
import io.rankgrove.model.internal.tree.Cells;

/**
 * Where a {@link HistoryWriter} keeps one job's windows. A layer here has a window's number in
 * place of a rank. Used by one thread at a time.
 */
public interface HistoryStorage {
  HistoryExtent extent();

  void saveExtent(HistoryExtent extent);

  /** Combines cells into a layer by the metric's rules. */
  void addCells(Layer layer, int metricId, Cells cells);

  /** Combines every layer of one window into the same layer of another, and removes it. */
  void moveWindow(int from, int to);
}
