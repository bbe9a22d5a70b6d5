package io.rankgrove.model.frame;

import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/** The nodes that lie below a node of their own group, whose inclusive values hold theirs. */
final class NestedMembers {
  private final Rows rows;

  /** For each node, the nearest such node above it, or {@link Graph#NO_PARENT}. */
  private final int[] outer;

  private final int[] nested;

  NestedMembers(GraphFrame frame, int[] groups) {
    rows = frame.rows();
    Graph graph = frame.graph();
    outer = graph.isTree() ? inTree(graph, groups) : inGraph(graph, groups);
    nested = IntStream.range(0, outer.length).filter(id -> outer[id] != Graph.NO_PARENT).toArray();
  }

  /** The values without those that an outer member has counted on the same rank and thread. */
  double[] leftOutOf(double[] inclusive) {
    if (nested.length == 0) {
      return inclusive;
    }
    double[] outermost = inclusive.clone();
    BitSet counted = new BitSet();
    for (int at = 0; at < rows.locations().size(); at++) {
      counted.clear();
      for (int row = rows.start(at); row < rows.end(at); row++) {
        counted.set(rows.node(row), !Double.isNaN(inclusive[row]));
      }
      for (int id : nested) {
        counted.set(id, counted.get(id) || counted.get(outer[id]));
      }
      for (int row = rows.start(at); row < rows.end(at); row++) {
        int above = outer[rows.node(row)];
        if (above != Graph.NO_PARENT && counted.get(above)) {
          outermost[row] = Double.NaN;
        }
      }
    }
    return outermost;
  }

  private static int[] inTree(Graph graph, int[] groups) {
    int[] outer = new int[graph.size()];
    int[] latest = new int[graph.size()];
    Arrays.fill(latest, Graph.NO_PARENT);
    for (int id = 0; id < outer.length; id++) {
      int above = latest[groups[id]];
      while (above != Graph.NO_PARENT && !graph.isWithin(id, above)) {
        above = outer[above];
      }
      outer[id] = above;
      latest[groups[id]] = id;
    }
    return outer;
  }

  /** A call graph does not say which caller had how much, so only whole nodes can be left out. */
  private static int[] inGraph(Graph graph, int[] groups) {
    int[][] callers = graph.callers();
    int[] outer = new int[graph.size()];
    Arrays.setAll(
        outer,
        id ->
            Arrays.stream(callers[id]).allMatch(caller -> groups[caller] == groups[id])
                ? graph.parent(id)
                : Graph.NO_PARENT);
    for (int root : graph.roots()) {
      outer[root] = Graph.NO_PARENT;
    }
    return outer;
  }
}
