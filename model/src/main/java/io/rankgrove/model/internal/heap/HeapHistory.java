package io.rankgrove.model.internal.heap;

import io.rankgrove.model.Layer;
import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.history.HistoryExtent;
import io.rankgrove.model.internal.history.HistoryStorage;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.read.JobPart;
import io.rankgrove.model.internal.read.PartMarks;
import io.rankgrove.model.internal.read.RankCells;
import io.rankgrove.model.internal.read.RankGatherer;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.model.internal.tree.CellsSum;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** A job's windows of time kept on the heap. */
final class HeapHistory implements HistoryStorage {
  private final List<Metric> metrics;
  private final NavigableMap<Layer, Map<Integer, CellsSum>> layers = new TreeMap<>();
  private HistoryExtent extent = HistoryExtent.NONE;

  /** The list of metrics is the job's own, and grows with it. */
  HeapHistory(List<Metric> metrics) {
    this.metrics = metrics;
  }

  /** The windows that start in an interval, beside the job's totals. Valid until the next write. */
  JobPart part(JobPart totals, Interval starts) {
    return new JobPart() {
      @Override
      public CallTree dictionary() {
        return totals.dictionary();
      }

      @Override
      public PartMarks marks() {
        return new PartMarks(totals.marks().open(), extent);
      }

      @Override
      public void forEachRank(Consumer<RankCells> action) {
        RankGatherer windows = new RankGatherer(action);
        layers.forEach(
            (layer, sums) -> {
              if (starts.holds(layer.rank())) {
                sums.forEach((id, sum) -> windows.add(layer, metrics.get(id), sum.total()));
              }
            });
        windows.finish();
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public HistoryExtent extent() {
    return extent;
  }

  @Override
  public void saveExtent(HistoryExtent changed) {
    extent = changed;
  }

  @Override
  public void addCells(Layer layer, int metricId, Cells cells) {
    layers
        .computeIfAbsent(layer, unused -> new TreeMap<>())
        .computeIfAbsent(metricId, id -> new CellsSum(metrics.get(id).combine()))
        .add(cells);
  }

  @Override
  public void moveWindow(int from, int to) {
    Map<Layer, Map<Integer, CellsSum>> window =
        layers.subMap(new Layer(from, 0, 0), new Layer(from + 1, 0, 0));
    Map<Layer, Map<Integer, CellsSum>> moved = new TreeMap<>(window);
    window.clear();
    moved.forEach(
        (layer, sums) ->
            sums.forEach(
                (id, sum) ->
                    addCells(new Layer(to, layer.thread(), layer.number()), id, sum.total())));
  }
}
