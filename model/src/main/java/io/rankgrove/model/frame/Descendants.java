package io.rankgrove.model.frame;

/**
 * Sets each row against the rows below it at the same location. NaN is skipped, no row is added,
 * and numbers pass through nodes that have no row there.
 */
interface Descendants {
  static Descendants of(GraphFrame frame) {
    return frame.graph().isTree()
        ? new TreeDescendants(frame.graph(), frame.rows())
        : new GraphDescendants(frame.graph(), frame.rows());
  }

  /** Reduces each row's own value with its children's results. */
  double[] subtree(double[] values, Reduction reduction);

  /** Reduces each row's own value with that of each distinct descendant. */
  double[] subgraph(double[] values, Reduction reduction);

  /** Each row's own value less its children's. */
  double[] lessChildren(double[] values);
}
