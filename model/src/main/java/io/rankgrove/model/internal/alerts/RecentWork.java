package io.rankgrove.model.internal.alerts;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Node;
import io.rankgrove.model.internal.alerts.Symptom.Evidence;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.OpenPaths;
import io.rankgrove.model.internal.read.RankLoads;
import io.rankgrove.model.internal.verdict.Straggler;
import io.rankgrove.model.internal.verdict.Stragglers;
import io.rankgrove.model.internal.verdict.WorkWindows;
import io.rankgrove.model.ranks.StragglerPaths;
import java.time.Duration;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What the ranks' work and waiting of the last minutes show. No call tree is read for it.
 *
 * @param stragglers also those that are back to normal
 */
record RecentWork(List<Straggler> stragglers, double imbalance, double waitingShare) {

  static final RecentWork NONE = new RecentWork(List.of(), Double.NaN, Double.NaN);

  private static final Duration LEAST_STRETCH = Duration.ofMinutes(5);
  private static final long FIGURES_OF_LAST_MS = 30_000;

  /** Where ranks work less than this share of their waiting, its imbalance says nothing. */
  private static final double LEAST_WORK = 0.001;

  /** An open alert's start may lie before those minutes. Its ranks are slow until seen normal. */
  static RecentWork of(
      JobData job, OpenPaths where, AlertThresholds thresholds, List<Alert> alerts) {
    Duration stretch =
        LEAST_STRETCH.plus(Stragglers.leastDuration(where.status(), thresholds.stragglerAfter()));
    RankLoads loads = RankLoads.read(job, Stretch.last(stretch), where.extent()).orElse(null);
    if (loads == null || loads.windows().isEmpty()) {
      return NONE;
    }
    Set<Integer> started =
        alerts.stream()
            .filter(it -> it.isOpen() && it.kind() == AlertKind.STRAGGLER)
            .filter(it -> it.sinceMs() < loads.windows().get(0).endMs())
            .flatMap(it -> it.ranks().stream())
            .collect(Collectors.toSet());
    return of(
        loads,
        Stragglers.find(
            new WorkWindows(loads),
            thresholds.stragglerRatio(),
            thresholds.stragglerAfter(),
            started));
  }

  /** Ranks are compared per second, since their newest whole windows differ. */
  private static RecentWork of(RankLoads loads, List<Straggler> stragglers) {
    List<Interval> windows = loads.windows();
    long fromMs = windows.get(windows.size() - 1).endMs() - FIGURES_OF_LAST_MS;
    DoubleSummaryStatistics rates = new DoubleSummaryStatistics();
    double waitingRates = 0;
    for (RankLoads.Rank rank : loads.ranks()) {
      double work = 0;
      double waiting = 0;
      long lengthMs = 0;
      for (int at = windows.size() - 1; at >= 0 && windows.get(at).endMs() > fromMs; at--) {
        if (windows.get(at).endMs() <= rank.mergedUntilMs() && !Double.isNaN(rank.work()[at])) {
          work += rank.work()[at] + rank.mixed()[at];
          waiting += rank.waiting()[at];
          lengthMs += windows.get(at).lengthMs();
        }
      }
      if (lengthMs > 0) {
        rates.accept(work / lengthMs);
        waitingRates += waiting / lengthMs;
      }
    }
    return new RecentWork(
        stragglers,
        rates.getSum() > LEAST_WORK * waitingRates
            ? rates.getMax() / rates.getAverage()
            : Double.NaN,
        waitingRates / (waitingRates + rates.getSum()));
  }

  /** A rank that has finished or is silent is never seen back to normal, and so is left out. */
  List<Symptom> symptoms(JobData job, JobStatus status, Set<Integer> gone) {
    List<Straggler> ongoing =
        stragglers.stream().filter(it -> it.ongoing() && !gone.contains(it.rank())).toList();
    return Stragglers.groups(ongoing).stream()
        .map(
            together ->
                new Symptom(
                    AlertKind.STRAGGLER,
                    together.stream().map(Straggler::rank).distinct().sorted().toList(),
                    together.stream().mapToLong(Straggler::sinceMs).min().orElseThrow(),
                    named -> evidence(ongoing, Set.copyOf(named), job, status)))
        .sorted(Comparator.comparingLong(Symptom::sinceMs))
        .toList();
  }

  /** When the ranks of a straggler's alert were last slow. */
  OptionalLong endOf(Alert alert) {
    return stragglers.stream()
        .filter(it -> alert.kind() == AlertKind.STRAGGLER && alert.ranks().contains(it.rank()))
        .mapToLong(Straggler::untilMs)
        .max();
  }

  private Evidence evidence(
      List<Straggler> ongoing, Set<Integer> named, JobData job, JobStatus status) {
    List<Straggler> together = ongoing.stream().filter(it -> named.contains(it.rank())).toList();
    return new Evidence(pathOf(together.get(0), job, status), Straggler.describe(together, status));
  }

  private List<String> pathOf(Straggler worst, JobData job, JobStatus status) {
    try {
      return StragglerPaths.of(job, status, worst, stragglers).stream().map(Node::name).toList();
    } catch (RuntimeException unreadable) {
      // The rank is worth telling without its function.
      return List.of();
    }
  }
}
