package io.rankgrove.views.history;

import io.rankgrove.model.RankStatus;
import io.rankgrove.model.internal.base.OrderStatistics;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.read.RankLoads;
import io.rankgrove.views.text.Records;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The loads as JSON. */
final class LoadsDocument {
  /** For a job that has no history of its ranks, or none yet. */
  static final Map<String, Object> EMPTY =
      Map.of("warnings", List.of(), "windows", List.of(), "ranks", List.of());

  private LoadsDocument() {}

  static Map<String, Object> of(RankLoads loads, int mostRows) {
    List<Interval> windows = loads.windows();
    Set<Integer> finished =
        loads.status().ranks().stream()
            .filter(RankStatus::finished)
            .map(RankStatus::rank)
            .collect(Collectors.toSet());
    Predicate<RankLoads.Rank> hasFinished = rank -> finished.contains(rank.rank());
    Map<String, Object> document = new LinkedHashMap<>();
    document.put("metric", loads.metric().name());
    document.put("unit", loads.metric().unit());
    document.put("warnings", loads.status().warnings());
    document.put(
        "windows",
        new Records<>(IntStream.range(0, windows.size()).boxed().toList())
            .field("startMs", at -> windows.get(at).startMs())
            .field("endMs", at -> windows.get(at).endMs())
            .field("medianWork", at -> medianWork(loads, at, hasFinished)));
    document.put(
        "ranks",
        rows(loads, mostRows).field("finished", row -> row.ranks().stream().allMatch(hasFinished)));
    return document;
  }

  private static Records<LoadRow> rows(RankLoads loads, int mostRows) {
    Map<Integer, String> hosts = new HashMap<>();
    loads.status().ranks().forEach(rank -> hosts.put(rank.rank(), rank.host()));
    Records<LoadRow> rows =
        new Records<>(LoadRow.of(loads, mostRows)).field("rank", LoadRow::firstRank);
    if (loads.ranks().size() > mostRows) {
      rows.field("lastRank", LoadRow::lastRank)
          .field("busiest", row -> row.busiest().stream().map(RankLoads.Rank::rank).toList());
    }
    return rows.field("host", row -> sharedHost(row, hosts))
        .field("mergedUntilMs", LoadRow::mergedUntilMs)
        .field("work", row -> row.seconds(RankLoads.Rank::work))
        .field("waiting", row -> row.seconds(RankLoads.Rank::waiting))
        .field("mixed", row -> row.seconds(RankLoads.Rank::mixed));
  }

  private static String sharedHost(LoadRow row, Map<Integer, String> hosts) {
    List<String> distinct =
        row.ranks().stream().map(rank -> hosts.getOrDefault(rank.rank(), "")).distinct().toList();
    return distinct.size() == 1 ? distinct.get(0) : "";
  }

  /** Of the ranks that have sent the whole window, so that a backlog makes no rank stand out. */
  private static double medianWork(
      RankLoads loads, int window, Predicate<RankLoads.Rank> hasFinished) {
    long endMs = loads.windows().get(window).endMs();
    double[] work =
        loads.ranks().stream()
            .filter(rank -> rank.mergedUntilMs() >= endMs || hasFinished.test(rank))
            .mapToDouble(rank -> rank.work()[window])
            .filter(Double::isFinite)
            .toArray();
    return work.length == 0 ? Double.NaN : new OrderStatistics(work).median();
  }
}
