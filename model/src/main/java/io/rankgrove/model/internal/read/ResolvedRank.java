package io.rankgrove.model.internal.read;

import io.rankgrove.model.Edge;
import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.model.internal.tree.MetricSums;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/**
 * One rank as readers see it, in the ids of a merged tree.
 *
 * @param threads each thread's cells by metric, threads ascending
 */
public record ResolvedRank(
    int rank, SortedMap<Integer, Map<Metric, Cells>> threads, List<Edge> edges) {

  /** The rank's cells by metric, with its threads added up. */
  public Map<Metric, Cells> acrossThreads() {
    if (threads.size() == 1) {
      return threads.values().iterator().next();
    }
    MetricSums sums = new MetricSums();
    threads.values().forEach(cellsByMetric -> cellsByMetric.forEach(sums::add));
    return sums.totals();
  }
}
