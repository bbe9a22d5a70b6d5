package io.rankgrove.model.internal.read;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Message;
import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.history.HistoryTable;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.history.LoadCells;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.history.WallClocks;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.model.internal.tree.Load;
import io.rankgrove.model.internal.tree.Units;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;

/** Turns loads, which are stored by window, into a row for each rank. */
final class LoadsReader {
  private static final List<Load> LOADS = List.of(Load.values());

  private final int windowCount;
  private final Map<Integer, Row> rows = new TreeMap<>();

  private static final class Row {
    final double[][] seconds = new double[LOADS.size()][];
    long untilMs;

    Row(int windowCount) {
      Arrays.setAll(seconds, load -> Cells.absent(windowCount));
    }
  }

  private LoadsReader(int windowCount) {
    this.windowCount = windowCount;
  }

  static RankLoads read(JobData job, Stretch stretch) {
    StretchReader reader = new StretchReader(job, HistoryTable.LOADS, stretch);
    try (JobSnapshot snapshot = reader.open(OptionalInt.empty())) {
      List<Interval> windows = reader.windows();
      Map<Metric, LoadsReader> byMetric = new TreeMap<>(WallClocks.BEST_FIRST);
      for (JobPart part : snapshot.parts()) {
        part.forEachRank(
            window -> {
              int position = reader.positionOf(window.rank());
              for (int i = 0; position >= 0 && i < window.entries().size(); i++) {
                RankCells.Entry entry = window.entries().get(i);
                byMetric
                    .computeIfAbsent(
                        Metric.exclusive(Metric.baseName(entry.metric().name()), "sec"),
                        metric -> new LoadsReader(windows.size()))
                    .add(position, entry);
              }
            });
      }
      return byMetric.entrySet().stream()
          .findFirst()
          .map(
              best ->
                  new RankLoads(snapshot.status(), best.getKey(), windows, best.getValue().ranks()))
          .orElseThrow(
              () ->
                  new NoHistoryException(
                      Message.of(
                          "job '%s' has no wall-clock time of a main thread in that stretch",
                          snapshot.status().job())));
    }
  }

  private void add(int position, RankCells.Entry entry) {
    LoadCells loads = new LoadCells(entry.cells());
    double toSeconds =
        Units.factor(entry.metric().unit(), "sec").orElse(1) / entry.metric().scale();
    double[][] times = LOADS.stream().map(loads::times).toArray(double[][]::new);
    double[] untilMs = loads.untilMs();
    for (int i = 0; i < untilMs.length; i++) {
      Row row = rows.computeIfAbsent(loads.ranks()[i], rank -> new Row(windowCount));
      row.untilMs = Math.max(row.untilMs, (long) untilMs[i]);
      for (int load = 0; load < times.length; load++) {
        double[] seconds = row.seconds[load];
        seconds[position] = Combine.SUM.apply(seconds[position], times[load][i] * toSeconds);
      }
    }
  }

  private List<RankLoads.Rank> ranks() {
    List<RankLoads.Rank> ranks = new ArrayList<>();
    rows.forEach(
        (rank, row) ->
            ranks.add(
                new RankLoads.Rank(
                    rank,
                    row.untilMs,
                    row.seconds[Load.WORK.ordinal()],
                    row.seconds[Load.WAITING.ordinal()],
                    row.seconds[Load.MIXED.ordinal()])));
    return ranks;
  }
}
