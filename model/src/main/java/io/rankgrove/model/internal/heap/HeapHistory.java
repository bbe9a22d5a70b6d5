package io.rankgrove.model.internal.heap;

import io.rankgrove.model.Layer;
import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.history.HistoryExtent;
import io.rankgrove.model.internal.history.HistoryQuery;
import io.rankgrove.model.internal.history.HistoryStorage;
import io.rankgrove.model.internal.history.HistoryTable;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.read.JobPart;
import io.rankgrove.model.internal.read.PartMarks;
import io.rankgrove.model.internal.read.RankCells;
import io.rankgrove.model.internal.read.RankGatherer;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.model.internal.tree.CellsSum;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** A job's windows of time kept on the heap. */
final class HeapHistory implements HistoryStorage {
  private static final Comparator<Column> READING_ORDER =
      Comparator.comparing(Column::layer).thenComparingInt(Column::metricId);

  /** A value or a count of laps, with its part of the node's id. */
  private static final int NUMBER_BYTES = 12;

  private final long roomForPathsBytes;
  private long pathBytes;
  private final List<Metric> metrics;
  private final Map<Window, Map<Column, CellsSum>> windows = new HashMap<>();
  private HistoryExtent extent = HistoryExtent.NONE;

  private record Window(HistoryTable table, int number) {}

  private record Column(Layer layer, int metricId) {}

  /**
   * Paths that outgrow their room get wider windows, up to a day. A window takes less room than the
   * job's totals do.
   *
   * @param metrics the job's own list, which grows with it
   */
  HeapHistory(List<Metric> metrics, long roomForPathsBytes) {
    this.roomForPathsBytes = roomForPathsBytes;
    this.metrics = metrics;
  }

  /** The chosen windows, beside the job's totals. Valid until the next write. */
  JobPart part(JobPart totals, HistoryQuery query) {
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
        RankGatherer gatherer = new RankGatherer(action);
        chosen(query)
            .forEach(
                (column, sum) ->
                    gatherer.add(column.layer, metrics.get(column.metricId), sum.total()));
        gatherer.finish();
      }

      @Override
      public void close() {}
    };
  }

  private Map<Column, CellsSum> chosen(HistoryQuery query) {
    Map<Column, CellsSum> chosen = new TreeMap<>(READING_ORDER);
    windows.forEach(
        (window, columns) -> {
          if (window.table == query.table() && query.starts().holds(window.number)) {
            chosen.putAll(columns);
          }
        });
    if (query.table() == HistoryTable.PATHS) {
      chosen.keySet().removeIf(column -> !query.wantsRank(column.layer.rank()));
    }
    return chosen;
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
  public void addCells(HistoryTable table, Layer layer, int metricId, Cells cells) {
    add(new Window(table, layer.rank()), new Column(layer, metricId), cells);
  }

  @Override
  public void moveWindow(int from, int to) {
    for (HistoryTable table : List.of(HistoryTable.SUMS, HistoryTable.LOADS)) {
      move(new Window(table, from), to, layer -> new Layer(to, layer.thread(), layer.number()));
    }
  }

  @Override
  public void addPaths(Layer layer, int metricId, Cells cells) {
    // The windows may have widened since the delta was divided among them.
    int window = pathWindowOf((int) layer.number());
    add(
        new Window(HistoryTable.PATHS, window),
        new Column(new Layer(layer.rank(), layer.thread(), window), metricId),
        cells);
    while (pathBytes > roomForPathsBytes && !extent.withCoarserPaths().equals(extent)) {
      extent = extent.withCoarserPaths();
      joinPaths();
    }
  }

  private int pathWindowOf(int number) {
    return extent.windowAt(HistoryTable.PATHS, number * Interval.TICK_MS).number();
  }

  @Override
  public void joinPaths() {
    for (Window old : List.copyOf(windows.keySet())) {
      int wider = pathWindowOf(old.number);
      if (old.table == HistoryTable.PATHS && wider != old.number) {
        move(old, wider, layer -> new Layer(layer.rank(), layer.thread(), wider));
      }
    }
  }

  private void move(Window from, int to, UnaryOperator<Layer> renumber) {
    Map<Column, CellsSum> moved = windows.remove(from);
    if (moved != null) {
      moved.values().forEach(sum -> account(from, -sum.numbers()));
      moved.forEach(
          (column, sum) ->
              add(
                  new Window(from.table, to),
                  new Column(renumber.apply(column.layer), column.metricId),
                  sum.total()));
    }
  }

  private void add(Window window, Column column, Cells cells) {
    CellsSum sum =
        windows
            .computeIfAbsent(window, unused -> new HashMap<>())
            .computeIfAbsent(
                column, unused -> new CellsSum(metrics.get(column.metricId).combine()));
    long before = sum.numbers();
    sum.add(cells);
    account(window, sum.numbers() - before);
  }

  private void account(Window window, long numbers) {
    pathBytes += window.table == HistoryTable.PATHS ? NUMBER_BYTES * numbers : 0;
  }
}
