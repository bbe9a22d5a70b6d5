package io.rankgrove.schemas;

import io.rankgrove.model.Internal;
import io.rankgrove.model.JobState;
import io.rankgrove.model.Node;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One version of a job's call tree with its statistics across ranks, as {@link Topics#merged}
 * carries it. {@code MergedTree.avsc} describes each field.
 *
 * @param paths in pre-order
 * @param calls the edges of a call graph; empty for a tree
 */
public record MergedTree(
    String job,
    long version,
    JobState state,
    int rankCount,
    List<Integer> missingRanks,
    long updatedMs,
    long publishedMs,
    Map<String, String> parameters,
    Map<String, String> metadata,
    List<String> warnings,
    List<MergedMetric> metrics,
    List<MergedPath> paths,
    List<MergedCall> calls) {

  /** The parent id of a root. */
  public static final long NO_PARENT = 0;

  @Internal
  public MergedTree {}

  /** The metric of a {@link Measure}. */
  public record MergedMetric(String name, String unit, boolean inclusive) {
    @Internal
    public MergedMetric {}
  }

  /**
   * One node of the merged tree.
   *
   * @param id the same in every version and every job
   * @param measures one for each metric that any rank has here
   */
  public record MergedPath(long id, long parentId, Node node, List<Measure> measures) {
    @Internal
    public MergedPath {}

    public Optional<Measure> measure(String metricName) {
      return measures.stream().filter(m -> m.metric().name().equals(metricName)).findFirst();
    }
  }

  /**
   * One metric at one path, over the ranks that ran it.
   *
   * @param stddev the population standard deviation
   * @param laps NaN if the source gave none
   */
  public record Measure(
      MergedMetric metric,
      int ranks,
      double total,
      double mean,
      double stddev,
      double min,
      int minRank,
      double max,
      int maxRank,
      double laps) {
    @Internal
    public Measure {}
  }

  /** An edge of a call graph, between path ids. A root's caller is {@link #NO_PARENT}. */
  public record MergedCall(long callerId, long calleeId) {
    @Internal
    public MergedCall {}
  }
}
