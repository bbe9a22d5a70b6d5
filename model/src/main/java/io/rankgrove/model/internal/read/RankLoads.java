package io.rankgrove.model.internal.read;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.history.Interval;
import java.util.List;

/** The work and waiting of each rank's main thread, in each window of time. */
public record RankLoads(JobStatus status, Metric metric, List<Interval> windows, List<Rank> ranks) {
  /** Seconds, one for each window; NaN where the rank sent nothing. */
  public record Rank(
      int rank, long mergedUntilMs, double[] work, double[] waiting, double[] mixed) {}
}
