package io.rankgrove.model.ranks;

import io.rankgrove.model.Internal;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.frame.ColumnInfo;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.internal.assemble.Measure;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * What an {@link AcrossRanks} found.
 *
 * @param live whether the job is one of the pipeline, whose state and age mean something
 * @param sampled whether any of its times come from samples
 * @param staleRanks ranks of a live job that have not finished and have been quiet for too long
 * @param balance null if the metric has no exclusive values that add up
 * @param pathCount how many rows there were before the top ones were taken
 * @param values for a view of one path, its value at every place, NaN where it does not count
 * @param grid null unless it was asked for
 * @param reducedRanks if the rows are a profiler's own statistics over ranks, how many it had; else
 *     0
 * @param warnings what a reader must know to trust the numbers, a sentence each
 */
public record RankReport(
    ColumnInfo metric,
    JobStatus status,
    boolean live,
    boolean sampled,
    List<Integer> staleRanks,
    RankVerdict verdict,
    @Nullable Balance balance,
    Graph graph,
    List<PathRow> rows,
    int pathCount,
    SortedMap<Place, Double> values,
    @Internal @Nullable ValueGrid grid,
    int reducedRanks,
    List<String> warnings) {
  @Internal
  public RankReport {}

  /** Whether the metric is a time, or a count of samples or cycles that stands for one. */
  @Internal
  public boolean isOfTime() {
    return new Measure(metric.metric(), metric).isTime();
  }
}
