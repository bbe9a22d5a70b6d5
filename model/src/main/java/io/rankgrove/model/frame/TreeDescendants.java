package io.rankgrove.model.frame;

import io.rankgrove.model.Combine;

/** In a tree, one backward pass over a location's rows reaches every child before its parent. */
final class TreeDescendants implements Descendants {
  private static final int NONE = -1;

  private final Graph graph;
  private final Rows rows;

  /** By location and row within it: the row of the nearest ancestor that has one there. */
  private final int[][] above;

  TreeDescendants(Graph graph, Rows rows) {
    this.graph = graph;
    this.rows = rows;
    above = new int[rows.locations().size()][];
    for (int at = 0; at < above.length; at++) {
      above[at] = rows.repeats(at) ? above[at - 1] : ancestors(rows.start(at), rows.end(at));
    }
  }

  @Override
  public double[] subtree(double[] values, Reduction reduction) {
    return Aggregate.pairwise(reduction)
        .map(rule -> totals(values, rule))
        .orElseGet(() -> new GraphDescendants(graph, rows).subtree(values, reduction));
  }

  @Override
  public double[] subgraph(double[] values, Reduction reduction) {
    return Aggregate.pairwise(reduction)
        .map(rule -> totals(values, rule))
        .orElseGet(() -> new GraphDescendants(graph, rows).subgraph(values, reduction));
  }

  @Override
  public double[] lessChildren(double[] values) {
    double[] rest = values.clone();
    for (int at = 0; at < above.length; at++) {
      int start = rows.start(at);
      for (int i = 0; i < above[at].length; i++) {
        if (above[at][i] != NONE && !Double.isNaN(values[start + i])) {
          rest[start + above[at][i]] -= values[start + i];
        }
      }
    }
    return rest;
  }

  private int[] ancestors(int start, int end) {
    int[] ancestors = new int[end - start];
    for (int i = 0; i < ancestors.length; i++) {
      int ancestor = i - 1;
      int node = rows.node(start + i);
      while (ancestor != NONE && !graph.isWithin(node, rows.node(start + ancestor))) {
        ancestor = ancestors[ancestor];
      }
      ancestors[i] = ancestor;
    }
    return ancestors;
  }

  private double[] totals(double[] values, Combine rule) {
    double[] totals = values.clone();
    for (int at = 0; at < above.length; at++) {
      passUpwards(totals, rows.start(at), above[at], rule);
    }
    return totals;
  }

  private static void passUpwards(double[] totals, int start, int[] ancestors, Combine rule) {
    for (int i = ancestors.length - 1; i >= 0; i--) {
      if (ancestors[i] != NONE) {
        totals[start + ancestors[i]] = rule.apply(totals[start + ancestors[i]], totals[start + i]);
      }
    }
  }
}
