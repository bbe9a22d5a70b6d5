package io.rankgrove.model.ranks;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.internal.assemble.MetricChoice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Follows the heaviest callee down, for as long as it outweighs its caller's own value. */
final class HotPath {
  private HotPath() {}

  /**
   * The nodes on the way down.
   *
   * @param treeIds for each node of the graph, its id in the first pass's totals
   */
  static List<Integer> follow(Graph graph, int[] treeIds, FirstPass firstPass) {
    double[] weights = weights(graph, treeIds, firstPass);
    List<Integer> path = new ArrayList<>();
    BitSet visited = new BitSet();
    double toOutweigh = Double.NEGATIVE_INFINITY;
    for (int[] candidates = graph.roots(); ; ) {
      Optional<Integer> heaviest =
          Arrays.stream(candidates)
              .filter(id -> !visited.get(id))
              .boxed()
              .max(Comparator.comparingDouble(id -> weights[id]));
      if (heaviest.isEmpty() || weights[heaviest.get()] < toOutweigh) {
        return path;
      }
      int next = heaviest.get();
      path.add(next);
      visited.set(next);
      toOutweigh = firstPass.exclusive().sum(treeIds[next]);
      candidates = graph.children(next);
    }
  }

  /**
   * In a tree, exclusive values are added up anew, since a worker's are not in its ancestors'. The
   * hot path of a sampled job is that of its main threads.
   */
  private static double[] weights(Graph graph, int[] treeIds, FirstPass firstPass) {
    MetricChoice metric = firstPass.subject.metric();
    if (metric.exclusive() == null && metric.inclusive() == null) {
      throw new BadInputException(
          "'"
              + metric.chosen().info().name()
              + "' does not add up along a path, so it has no hot path; choose another metric");
    }
    boolean addsUp = metric.exclusive() != null && (graph.isTree() || metric.inclusive() == null);
    double[] weights = new double[graph.size()];
    for (int id = weights.length - 1; id >= 0; id--) {
      if (firstPass.work.threads.isBackground(treeIds[id])) {
        weights[id] = Double.NEGATIVE_INFINITY;
        continue;
      }
      weights[id] += (addsUp ? firstPass.exclusive() : firstPass.inclusive).sum(treeIds[id]);
      if (addsUp && graph.parent(id) != Graph.NO_PARENT) {
        weights[graph.parent(id)] += weights[id];
      }
    }
    return weights;
  }
}
