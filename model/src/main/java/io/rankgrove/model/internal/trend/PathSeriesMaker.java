package io.rankgrove.model.internal.trend;

import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.tree.NamePaths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Chooses what to follow over a group's runs: the total, the paths that have a share of some run,
 * and the subtrees. A step that is spread over many small callees shows only in their subtree.
 */
final class PathSeriesMaker {
  /** A subtree of which one part has more than this would only repeat that part. */
  private static final double DOMINANT_PART = 0.9;

  private final NamePaths paths;
  private final List<TrendRun> runs;
  private final boolean inclusive;
  private final boolean addsUp;
  private final double[] own;
  private final double[] below;
  private final Shares ownShares;
  private final Shares subtreeShares;

  private record Shares(double[] mean, double[] largest) {
    Shares(int paths) {
      this(new double[paths], new double[paths]);
    }
  }

  PathSeriesMaker(NamePaths paths, List<TrendRun> runs, boolean inclusive) {
    this.paths = paths;
    this.runs = runs;
    this.inclusive = inclusive;
    addsUp = runs.stream().allMatch(run -> Double.isFinite(run.values().total()));
    own = new double[paths.size()];
    below = new double[paths.size()];
    ownShares = new Shares(paths.size());
    subtreeShares = new Shares(paths.size());
    for (TrendRun run : runs) {
      spread(run);
      double whole = addsUp ? run.values().total() : Arrays.stream(own).max().orElse(0);
      count(own, whole, ownShares);
      count(below, whole, subtreeShares);
    }
  }

  /** Callers come before their callees, and the total, if the metric has one, first of all. */
  List<PathSeries> series(double leastShare, Limits limits) {
    double[] largestPart = ownShares.mean.clone();
    for (int path = 0; path < paths.size(); path++) {
      int parent = paths.parent(path);
      if (parent >= 0) {
        largestPart[parent] = Math.max(largestPart[parent], subtreeShares.mean[path]);
      }
    }
    List<PathSeries> series = new ArrayList<>();
    if (addsUp) {
      double[] totals = runs.stream().mapToDouble(run -> run.values().total()).toArray();
      series.add(new PathSeries(Shape.ROOT, true, -1, totals, 1));
    }
    int[] enclosing = new int[paths.size()];
    for (int path = 0; path < paths.size(); path++) {
      enclosing[path] = paths.parent(path) < 0 ? (addsUp ? 0 : -1) : enclosing[paths.parent(path)];
      if (addsUp
          && !inclusive
          && subtreeShares.largest[path] > leastShare
          && largestPart[path] < DOMINANT_PART * subtreeShares.mean[path]) {
        series.add(empty(path, true, enclosing[path], subtreeShares));
        enclosing[path] = series.size() - 1;
      }
      if (ownShares.largest[path] > leastShare) {
        series.add(empty(path, false, enclosing[path], ownShares));
        enclosing[path] = inclusive ? series.size() - 1 : enclosing[path];
      }
      limits.check(
          Limit.FRAME_VALUES, (long) series.size() * runs.size(), "the paths times the runs");
    }
    for (int at = 0; at < runs.size(); at++) {
      spread(runs.get(at));
      for (PathSeries one : series.subList(addsUp ? 1 : 0, series.size())) {
        one.values()[at] = (one.withCallees() ? below : own)[one.path()];
      }
    }
    return series;
  }

  private PathSeries empty(int path, boolean withCallees, int caller, Shares shares) {
    return new PathSeries(path, withCallees, caller, new double[runs.size()], shares.mean[path]);
  }

  /** Fills {@link #own} and {@link #below} with a run's values. */
  private void spread(TrendRun run) {
    Arrays.fill(own, 0);
    run.values().forEach((path, value) -> own[path] = value);
    System.arraycopy(own, 0, below, 0, own.length);
    for (int path = own.length - 1; path >= 0; path--) {
      if (paths.parent(path) >= 0) {
        below[paths.parent(path)] += below[path];
      }
    }
  }

  private void count(double[] values, double whole, Shares shares) {
    for (int path = 0; whole != 0 && path < values.length; path++) {
      double share = Math.abs(values[path] / whole);
      shares.mean[path] += share / runs.size();
      shares.largest[path] = Math.max(shares.largest[path], share);
    }
  }
}
