package io.rankgrove.model.internal.read;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.Layer;
import io.rankgrove.model.Message;
import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.history.HistoryTable;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.history.LoadCells;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.history.WallClocks;
import io.rankgrove.model.internal.tree.Activities;
import io.rankgrove.model.internal.tree.Load;
import io.rankgrove.model.internal.tree.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns loads, which are stored by window, into a row for each rank. */
final class LoadsReader {
  /** Bounds the memory for ranks in which every thread but the main one exchanges. */
  private static final int MOST_FURTHER_THREADS = 4;

  private final List<Interval> windows;
  private final Map<Integer, ThreadLoads> mainThreads = new HashMap<>();
  private final Map<Integer, Map<Integer, ThreadLoads>> furtherThreads = new HashMap<>();

  private LoadsReader(List<Interval> windows) {
    this.windows = windows;
  }

  /** Takes for how long threads have been in their open calls, by their layer number 0. */
  static RankLoads read(
      JobData job, Stretch stretch, JobExtent earlier, Map<Layer, Long> stayedNs) {
    StretchReader reader = new StretchReader(job, HistoryTable.LOADS, stretch);
    reader.expect(earlier);
    try (JobSnapshot snapshot = reader.open(OptionalInt.empty())) {
      List<Interval> windows = reader.windows();
      Map<Metric, LoadsReader> byMetric = new HashMap<>();
      for (JobPart part : snapshot.parts()) {
        part.forEachRank(
            window -> {
              int position = reader.positionOf(window.rank());
              for (int i = 0; position >= 0 && i < window.entries().size(); i++) {
                RankCells.Entry entry = window.entries().get(i);
                byMetric
                    .computeIfAbsent(
                        Metric.exclusive(Metric.baseName(entry.metric().name()), "sec"),
                        metric -> new LoadsReader(windows))
                    .add(position, entry);
              }
            });
      }
      return byMetric.entrySet().stream()
          .min(Map.Entry.comparingByKey(WallClocks.BEST_FIRST))
          .map(
              best ->
                  new RankLoads(
                      snapshot.status(), best.getKey(), windows, best.getValue().ranks(stayedNs)))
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
    double[] work = loads.times(Load.WORK);
    double[] waiting = loads.times(Load.WAITING);
    double[] mixed = loads.times(Load.MIXED);
    double[] untilMs = loads.untilMs();
    double[] exchanging = loads.exchanging();
    for (int i = 0; i < untilMs.length; i++) {
      ThreadLoads row = rowOf(loads.ranks()[i], entry.layer().thread());
      if (row != null) {
        row.reaches((long) untilMs[i], exchanging[i] > 0);
        row.add(position, Load.WORK, work[i] * toSeconds);
        row.add(position, Load.WAITING, waiting[i] * toSeconds);
        row.add(position, Load.MIXED, mixed[i] * toSeconds);
      }
    }
  }

  /** Null for a thread by which the rank will not be judged. */
  private @Nullable ThreadLoads rowOf(int rank, int thread) {
    ThreadLoads main = mainThreads.get(rank);
    if (main == null) {
      main = new ThreadLoads(windows.size());
      mainThreads.put(rank, main);
    }
    if (thread == Activities.MAIN_THREAD) {
      return main;
    }
    Map<Integer, ThreadLoads> further =
        furtherThreads.computeIfAbsent(rank, unused -> new TreeMap<>());
    return main.synchronises() || further.size() == MOST_FURTHER_THREADS
        ? further.get(thread)
        : further.computeIfAbsent(thread, unused -> new ThreadLoads(windows.size()));
  }

  /** By the rule by which the view across ranks chooses each rank's thread from the totals. */
  private List<RankLoads.Rank> ranks(Map<Layer, Long> stayedNs) {
    Map<Integer, Integer> working = new HashMap<>();
    Map<Integer, Integer> listening = new HashMap<>();
    furtherThreads.forEach(
        (rank, threads) -> {
          if (!requireNonNull(mainThreads.get(rank)).synchronises()) {
            threads.forEach(
                (thread, loads) -> {
                  double stayed = stayedNs.getOrDefault(new Layer(rank, thread, 0), 0L) / 1e9;
                  (loads.doesMoreThanListen(stayed) ? working : listening)
                      .putIfAbsent(rank, thread);
                });
          }
        });
    listening.keySet().removeAll(working.keySet());
    if (Activities.takesListeners(working.size(), listening.size())) {
      working.putAll(listening);
    }
    List<RankLoads.Rank> ranks = new ArrayList<>();
    mainThreads.forEach(
        (rank, main) -> {
          int thread = working.getOrDefault(rank, Activities.MAIN_THREAD);
          ThreadLoads judged =
              furtherThreads.getOrDefault(rank, Map.of()).getOrDefault(thread, main);
          if (thread != Activities.MAIN_THREAD) {
            judged.fillGaps(windows, main);
          }
          ranks.add(judged.as(rank, thread));
        });
    ranks.sort(Comparator.comparingInt(RankLoads.Rank::rank));
    return ranks;
  }
}
