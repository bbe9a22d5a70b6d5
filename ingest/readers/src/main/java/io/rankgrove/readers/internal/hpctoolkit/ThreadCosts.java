package io.rankgrove.readers.internal.hpctoolkit;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.readers.internal.Subtree;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** One thread's inclusive costs, on the part of the tree that it reached. */
final class ThreadCosts {

  private final SortedMap<Integer, double[]> byMetric = new TreeMap<>();
  private final Subtree part;

  /** Positions are those in the whole tree. */
  ThreadCosts(Shape whole, List<Integer> reached) {
    part = Subtree.of(whole, reached.stream().mapToInt(Integer::intValue));
  }

  void set(int position, int metric, double inclusive) {
    double[] values = byMetric.computeIfAbsent(metric, unused -> new double[tree().size()]);
    values[part.position(position)] = inclusive;
  }

  Shape tree() {
    return part.shape();
  }

  /** Only for the metrics that the thread has values of. */
  List<MetricColumn> columns(Map<Integer, Metric> metrics) {
    List<MetricColumn> columns = new ArrayList<>();
    byMetric.forEach(
        (id, values) ->
            columns.addAll(CostColumns.columns(tree(), requireNonNull(metrics.get(id)), values)));
    return columns;
  }
}
