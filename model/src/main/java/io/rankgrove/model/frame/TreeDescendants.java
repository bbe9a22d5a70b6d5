package io.rankgrove.model.frame;

import io.rankgrove.model.Combine;

/** In a tree, one backward pass over the rows reaches every child before its parent. */
final class TreeDescendants implements Descendants {
  private static final int NONE = -1;

  private final Graph graph;
  private final Rows rows;

  /** For each row, that of its nearest ancestor with a row at the same location. */
  private final int[] above;

  TreeDescendants(Graph graph, Rows rows) {
    this.graph = graph;
    this.rows = rows;
    above = new int[rows.size()];
    for (int location = 0; location < rows.locations().size(); location++) {
      int previous = NONE;
      for (int row = rows.start(location); row < rows.end(location); row++) {
        int ancestor = previous;
        while (ancestor != NONE && !graph.isWithin(rows.node(row), rows.node(ancestor))) {
          ancestor = above[ancestor];
        }
        above[row] = ancestor;
        previous = row;
      }
    }
  }

  @Override
  public double[] subtree(double[] values, Reduction reduction) {
    return Aggregate.pairwise(reduction)
        .map(rule -> upwards(values, rule))
        .orElseGet(() -> new GraphDescendants(graph, rows).subtree(values, reduction));
  }

  @Override
  public double[] subgraph(double[] values, Reduction reduction) {
    return Aggregate.pairwise(reduction)
        .map(rule -> upwards(values, rule))
        .orElseGet(() -> new GraphDescendants(graph, rows).subgraph(values, reduction));
  }

  @Override
  public double[] lessChildren(double[] values) {
    double[] rest = values.clone();
    for (int row = 0; row < rest.length; row++) {
      if (above[row] != NONE && !Double.isNaN(values[row])) {
        rest[above[row]] -= values[row];
      }
    }
    return rest;
  }

  private double[] upwards(double[] values, Combine rule) {
    double[] totals = values.clone();
    for (int row = totals.length - 1; row >= 0; row--) {
      if (above[row] != NONE) {
        totals[above[row]] = rule.apply(totals[above[row]], totals[row]);
      }
    }
    return totals;
  }
}
