package io.rankgrove.model.internal.history;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Sender;
import io.rankgrove.model.internal.tree.TimeMetrics;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;

/** Chooses the one metric of a delta that is kept for each rank. Not thread-safe. */
public final class WallClocks {
  /** The order in which a reader prefers them, where a job's deltas differ. */
  public static final Comparator<Metric> BEST_FIRST =
      Comparator.comparingInt(WallClocks::meritOf).reversed().thenComparing(Metric.ORDER);

  private static final int NO_CLOCK = 0;

  private final Map<Metric, Integer> merits = new HashMap<>();

  WallClocks() {}

  /**
   * That is {@code time} or else the first wall time, and of a pair the exclusive one. A profiling
   * agent may have only CPU time, and its other times are those of single waits.
   */
  boolean isChosen(Metric metric, Fragment fragment) {
    if (Sender.isPushed(fragment.source())) {
      return TimeMetrics.hasTimeUnit(metric)
          && metric
              .name()
              .equals(
                  fragment.columns().stream()
                      .map(column -> column.metric().name())
                      .filter(Sender.PUSHED_CLOCKS::contains)
                      .min(Comparator.comparingInt(Sender.PUSHED_CLOCKS::indexOf))
                      .orElse(""));
    }
    if (merit(metric) == NO_CLOCK) {
      return false;
    }
    Metric best = fragment.columns().get(0).metric();
    for (MetricColumn column : fragment.columns()) {
      best = merit(column.metric()) > merit(best) ? column.metric() : best;
    }
    return best.equals(metric);
  }

  private int merit(Metric metric) {
    return merits.computeIfAbsent(metric, WallClocks::meritOf);
  }

  private static int meritOf(Metric metric) {
    if (!TimeMetrics.isWallTime(metric)) {
      return NO_CLOCK;
    }
    return (Metric.baseName(metric.name()).equals("time") ? 3 : 1) + (metric.inclusive() ? 0 : 1);
  }
}
