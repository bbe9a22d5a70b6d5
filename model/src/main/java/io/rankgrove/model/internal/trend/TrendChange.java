package io.rankgrove.model.internal.trend;

import java.util.Arrays;

/**
 * A change in one series. Runs are given by their position in it.
 *
 * @param from the first run of the level before
 * @param run the first run with the new level, or of a drift
 * @param until the run after the last with the new level
 * @param confirmed whether there are enough runs on each side for them not to be outliers
 * @param chance that noise gives this series such a change anywhere
 */
public record TrendChange(
    Kind kind,
    int from,
    int run,
    int until,
    double before,
    double after,
    boolean confirmed,
    double chance) {
  /** How the level changed. */
  public enum Kind {
    STEP,
    DRIFT,
    APPEARS,
    DISAPPEARS
  }

  public double difference() {
    return after - before;
  }

  /** Infinite for a path that appears. */
  public double percent() {
    return 100 * difference() / Math.abs(before);
  }

  TrendChange continuedBy(TrendChange next) {
    return new TrendChange(
        Kind.DRIFT, from, run, next.until, before, next.after, true, Math.max(chance, next.chance));
  }

  TrendChange withChanceAtMost(double most) {
    return new TrendChange(
        kind, from, run, until, before, after, confirmed, Math.min(chance, most));
  }

  /** How much of this change, which the levels have, other values show between the same runs. */
  double partIn(double[] values, double[] levels) {
    return across(values) / across(levels);
  }

  private double across(double[] values) {
    int middle = kind == Kind.DRIFT ? (run + until) / 2 : run;
    return SeriesFit.median(Arrays.copyOfRange(values, middle, until))
        - SeriesFit.median(Arrays.copyOfRange(values, from, middle));
  }
}
