package io.rankgrove.model.internal.trend;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the changes of all paths in all groups, with a bound on the chance that noise gives any.
 *
 * <p>A first pass divides that chance among all series, half evenly and half by their shares. A
 * second divides it among the few suspects that the first has left: the paths that changed, in
 * every group, and the callees that may have caused a caller's change. So it finds their further
 * changes too, while runs without any change never get that far.
 */
final class ChangeSearch {
  private static final double FALSE_FINDING_CHANCE = 0.01;

  /** The part of that chance that is spent on changes which most paths share. */
  private static final double PART_FOR_SHARED_CHANGES = 0.2;

  /** Callees that have this part of their caller's change are its cause. */
  private static final double CAUSING_PART = 0.5;

  private static final double CHANCE_FOR_A_CAUSE = 0.05;

  /** The part of a change that must show in the values as they were measured. */
  private static final double MEASURED_PART = 0.25;

  /** One or two odd runs are common, so they are shown only if they move this part of the run. */
  private static final double LEAST_UNCONFIRMED_SHARE = 0.01;

  private final double leastPercent;
  private final Set<Subject> suspects = new HashSet<>();

  private record Subject(int path, boolean withCallees) {
    Subject(PathSeries series) {
      this(series.path(), series.withCallees());
    }
  }

  /** A group with what to follow over it. */
  record Input(RunGroup group, List<PathSeries> series) {}

  /**
   * @param leastPercent smaller changes are not reported, however clear
   */
  ChangeSearch(double leastPercent) {
    this.leastPercent = leastPercent;
  }

  List<GroupTrend> search(List<Input> inputs) {
    double ofGroup = FALSE_FINDING_CHANCE / inputs.size();
    List<GroupSearch> groups = inputs.stream().map(one -> new GroupSearch(one, ofGroup)).toList();
    groups.forEach(GroupSearch::nameSuspects);
    return groups.stream()
        .map(group -> group.finish(ofGroup / Math.max(1, suspects.size())))
        .toList();
  }

  private final class GroupSearch {
    private final RunGroup group;
    private final List<PathSeries> series;
    private final GroupNoise noise;
    private final double[] chances;
    private final List<PathTrend> trends = new ArrayList<>();

    GroupSearch(Input input, double chance) {
      group = input.group;
      series = input.series;
      noise = new GroupNoise(series, group.runs().size(), PART_FOR_SHARED_CHANGES * chance);
      double shares = series.stream().mapToDouble(PathSeries::share).sum();
      double half = (1 - PART_FOR_SHARED_CHANGES) * chance / 2;
      chances =
          series.stream()
              .mapToDouble(one -> half / series.size() + half * one.share() / shares)
              .toArray();
      IntStream.range(0, series.size()).forEach(at -> trends.add(fit(series.get(at), chances[at])));
    }

    void nameSuspects() {
      // For each series, the nearest one that has changed and includes it, if any.
      Map<Integer, PathTrend> changed = new HashMap<>();
      for (int at = 0; at < series.size(); at++) {
        PathSeries one = series.get(at);
        PathTrend caller = changed.get(one.caller());
        boolean hasChanged = trends.get(at).hasChanged();
        if (hasChanged) {
          changed.put(at, trends.get(at));
        } else if (caller != null) {
          changed.put(at, caller);
        }
        if (hasChanged) {
          suspects.add(new Subject(one));
        } else if (caller != null
            && caller.changes().stream().anyMatch(c -> causes(one.values(), c, caller))) {
          suspects.add(new Subject(one));
          acceptAsCause(at, caller);
        }
      }
    }

    /** The caller has shown that there is a change, and when, so its cause needs less proof. */
    private void acceptAsCause(int at, PathTrend caller) {
      PathTrend cause = fit(series.get(at), CHANCE_FOR_A_CAUSE);
      List<Integer> runs =
          caller.changes().stream().filter(TrendChange::confirmed).map(TrendChange::run).toList();
      if (cause.hasChanged() && cause.changes().stream().allMatch(c -> runs.contains(c.run()))) {
        trends.set(at, cause);
        chances[at] = CHANCE_FOR_A_CAUSE;
      }
    }

    GroupTrend finish(double chanceOfSuspect) {
      for (int at = 0; at < series.size(); at++) {
        if (suspects.contains(new Subject(series.get(at))) && chanceOfSuspect > chances[at]) {
          trends.set(at, fit(series.get(at), chanceOfSuspect));
        }
      }
      keepOnlyCauses();
      Optional<PathTrend> total = trends.stream().filter(one -> one.series().isTotal()).findFirst();
      return new GroupTrend(
          group,
          total,
          trends.stream()
              .filter(one -> !one.series().isTotal())
              .filter(one -> !one.series().withCallees() || !one.changes().isEmpty())
              .sorted(
                  Comparator.<PathTrend>comparingDouble(one -> one.largestChange(true))
                      .thenComparingDouble(one -> one.largestChange(false))
                      .thenComparingDouble(one -> one.series().share())
                      .reversed())
              .toList(),
          noise.shared().changes().stream()
              .filter(change -> change.kind() == TrendChange.Kind.STEP && isLarge(change))
              .map(TrendChange::run)
              .toList());
    }

    private PathTrend fit(PathSeries one, double chance) {
      SeriesFit fit = noise.fit(one.values(), chance);
      List<TrendChange> changes =
          withSmallStepsJoined(fit.changes()).stream()
              .filter(ChangeSearch.this::isLarge)
              // Taking the shared noise out must not give a change to a path that stood still.
              .filter(change -> change.partIn(one.values(), fit.levels()) >= MEASURED_PART)
              .filter(
                  change ->
                      change.confirmed()
                          || Math.abs(change.difference() / one.mean()) * one.share()
                              >= LEAST_UNCONFIRMED_SHARE)
              .toList();
      List<Integer> outliers =
          Stream.concat(fit.outliers().stream(), noise.shared().outliers().stream())
              .distinct()
              .sorted()
              .toList();
      return new PathTrend(one, fit.levels(), outliers, changes);
    }

    /** From the callees up, drops the changes that those below account for. The total keeps all. */
    private void keepOnlyCauses() {
      Map<Integer, double[]> reportedBelow = new HashMap<>();
      for (int at = series.size() - 1; at >= 0 && !series.get(at).isTotal(); at--) {
        PathTrend trend = trends.get(at);
        double[] below = reportedBelow.get(at);
        List<TrendChange> own =
            trend.changes().stream()
                .filter(change -> below == null || !causes(below, change, trend))
                .toList();
        trends.set(at, new PathTrend(trend.series(), trend.levels(), trend.outliers(), own));
        double[] reported = own.isEmpty() ? below : trend.levels();
        if (reported != null) {
          double[] sum =
              reportedBelow.computeIfAbsent(
                  trend.series().caller(), unused -> new double[reported.length]);
          Arrays.setAll(sum, run -> sum[run] + reported[run]);
        }
      }
    }
  }

  /** Steps in one direction that are each too small to report are together a drift. */
  private List<TrendChange> withSmallStepsJoined(List<TrendChange> changes) {
    List<TrendChange> joined = new ArrayList<>();
    boolean lastWasSmall = false;
    for (TrendChange change : changes) {
      boolean isSmall = change.confirmed() && !isLarge(change);
      int last = joined.size() - 1;
      if (isSmall && lastWasSmall && joined.get(last).difference() * change.difference() > 0) {
        joined.set(last, joined.get(last).continuedBy(change));
      } else {
        joined.add(change);
      }
      lastWasSmall = isSmall;
    }
    return joined;
  }

  private boolean isLarge(TrendChange change) {
    return Math.abs(change.percent()) >= leastPercent;
  }

  private static boolean causes(double[] callees, TrendChange change, PathTrend caller) {
    return change.partIn(callees, caller.levels()) >= CAUSING_PART;
  }
}
