package io.rankgrove.model.frame;

import io.rankgrove.model.Combine;
import io.rankgrove.model.internal.base.Interruption;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/** The nodes that lie below a node of their own group, whose inclusive values hold theirs. */
final class NestedMembers {
  private final Rows rows;

  /** For each node, the nearest such node above it, or {@link Graph#NO_PARENT}. */
  private final int[] outer;

  NestedMembers(GraphFrame frame, int[] groups) {
    rows = frame.rows();
    Graph graph = frame.graph();
    outer = graph.isTree() ? inTree(graph, groups) : inGraph(graph, groups);
  }

  /**
   * The columns, ready to be added up. Per-call statistics stay, since they describe every call.
   */
  List<Column> countedOnce(List<Column> columns) {
    return columns.stream()
        .map(c -> addsCallees(c.info()) ? new Column(c.info(), leftOutOf(c.values())) : c)
        .toList();
  }

  private static boolean addsCallees(ColumnInfo info) {
    return info.inclusive()
        && (info.isAmount() || info.isRatioPart())
        && info.combine().equals(Optional.of(Combine.SUM));
  }

  /** The values without those that an outer member has counted on the same rank and thread. */
  private double[] leftOutOf(double[] inclusive) {
    if (Arrays.stream(outer).allMatch(above -> above == Graph.NO_PARENT)) {
      return inclusive;
    }
    double[] outermost = inclusive.clone();
    // Whether a node or a member above it has a value, at the location that knownAt gives.
    boolean[] counted = new boolean[outer.length];
    int[] knownAt = new int[outer.length];
    Arrays.fill(knownAt, -1);
    for (int at = 0; at < rows.locations().size(); at++) {
      Interruption.check();
      for (int row = rows.start(at); row < rows.end(at); row++) {
        if (!Double.isNaN(inclusive[row])) {
          counted[rows.node(row)] = true;
          knownAt[rows.node(row)] = at;
        }
      }
      for (int row = rows.start(at); row < rows.end(at); row++) {
        int known = outer[rows.node(row)];
        while (known != Graph.NO_PARENT && knownAt[known] != at) {
          known = outer[known];
        }
        boolean isCounted = known != Graph.NO_PARENT && counted[known];
        for (int id = outer[rows.node(row)]; id != known; id = outer[id]) {
          counted[id] = isCounted;
          knownAt[id] = at;
        }
        if (isCounted) {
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

  /**
   * A call graph does not say which caller had how much, so only whole nodes can be left out: those
   * that no root reaches without passing a member of their group.
   */
  private static int[] inGraph(Graph graph, int[] groups) {
    int[] outer = inTree(graph, groups);
    int[][] callers = graph.callers();
    BitSet roots = new BitSet();
    Arrays.stream(graph.roots()).forEach(roots::set);
    int[] seenFrom = new int[outer.length];
    Arrays.fill(seenFrom, -1);
    Deque<Integer> pending = new ArrayDeque<>();
    for (int id = 0; id < outer.length; id++) {
      if (outer[id] == Graph.NO_PARENT) {
        continue;
      }
      Interruption.check();
      pending.clear();
      pending.push(id);
      while (!pending.isEmpty() && !roots.get(pending.element())) {
        for (int caller : callers[pending.pop()]) {
          if (groups[caller] != groups[id] && seenFrom[caller] != id) {
            seenFrom[caller] = id;
            pending.push(caller);
          }
        }
      }
      if (!pending.isEmpty()) {
        outer[id] = Graph.NO_PARENT;
      }
    }
    return outer;
  }
}
