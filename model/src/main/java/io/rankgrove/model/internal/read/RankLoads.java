package io.rankgrove.model.internal.read;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.history.Stretch;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The work and waiting of each rank in each window of a stretch. Reading them needs no call tree.
 *
 * @param windows oldest first, cut to the time that has data
 * @param ranks ascending, and only those that have numbers in the stretch
 */
public record RankLoads(JobStatus status, Metric metric, List<Interval> windows, List<Rank> ranks) {

  /**
   * Seconds for each window, or NaN where the rank sent nothing.
   *
   * @param thread the one that synchronises, whose seconds these are
   * @param mergedUntilMs the end of its newest delta that reaches into the stretch
   * @param mixed in calls that both compute and wait
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record Rank(
      int rank, int thread, long mergedUntilMs, double[] work, double[] waiting, double[] mixed) {}

  /** Empty where {@link #of} would say that the job has none in the stretch. */
  public static Optional<RankLoads> read(JobData job, Stretch stretch) {
    return read(job, stretch, JobExtent.UNKNOWN);
  }

  /** The same, and quicker, for a job that has just been open. */
  public static Optional<RankLoads> read(JobData job, Stretch stretch, JobExtent earlier) {
    try {
      return Optional.of(LoadsReader.read(job, stretch.inside(job.stretch()), earlier, Map.of()));
    } catch (NoHistoryException none) {
      return Optional.empty();
    }
  }

  /** Throws {@link BadInputException}, with the reason, if the job has none in the stretch. */
  public static RankLoads of(JobData job, Stretch stretch) {
    return LoadsReader.read(job, stretch.inside(job.stretch()), JobExtent.UNKNOWN, Map.of());
  }
}
