package io.rankgrove.model.internal.trend;

import java.util.List;

/**
 * What was found of one path over a group's runs.
 *
 * @param levels for each run, the value without noise
 * @param outliers the positions of the runs that were set aside
 * @param changes in order, without those that its callees account for
 */
public record PathTrend(
    PathSeries series, double[] levels, List<Integer> outliers, List<TrendChange> changes) {
  /** Whether it has a confirmed change. */
  public boolean hasChanged() {
    return changes.stream().anyMatch(TrendChange::confirmed);
  }

  /** The size of its largest change that is, or is not, confirmed; 0 if it has none. */
  double largestChange(boolean confirmed) {
    return changes.stream()
        .filter(change -> change.confirmed() == confirmed)
        .mapToDouble(change -> Math.abs(change.difference()))
        .max()
        .orElse(0);
  }
}
