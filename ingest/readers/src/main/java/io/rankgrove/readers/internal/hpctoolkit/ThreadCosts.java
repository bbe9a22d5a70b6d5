package io.rankgrove.readers.internal.hpctoolkit;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * One thread's inclusive costs, on the part of the tree that it reached. A whole run's tree can be
 * a thousand times larger than that.
 */
final class ThreadCosts {
  private final Map<Integer, Integer> ownPositions = new HashMap<>();
  private final SortedMap<Integer, double[]> byMetric = new TreeMap<>();
  private final Shape tree;

  /** Positions are those in the whole tree. */
  ThreadCosts(Shape whole, List<Integer> reached) {
    Set<Integer> withAncestors = new TreeSet<>();
    for (int position : reached) {
      int at = position;
      while (at >= 0 && withAncestors.add(at)) {
        at = whole.parent(at);
      }
    }
    Shape.Builder part = Shape.builder();
    for (int position : withAncestors) {
      int parent = ownPositions.getOrDefault(whole.parent(position), Shape.ROOT);
      ownPositions.put(position, part.add(parent, whole.node(position)));
    }
    tree = part.build();
  }

  void set(int position, int metric, double inclusive) {
    double[] values = byMetric.computeIfAbsent(metric, unused -> new double[tree.size()]);
    values[requireNonNull(ownPositions.get(position))] = inclusive;
  }

  Shape tree() {
    return tree;
  }

  /** Only for the metrics that the thread has values of. */
  List<MetricColumn> columns(Map<Integer, Metric> metrics) {
    List<MetricColumn> columns = new ArrayList<>();
    byMetric.forEach(
        (id, values) ->
            columns.addAll(Costs.columns(tree, requireNonNull(metrics.get(id)), values)));
    return columns;
  }
}
