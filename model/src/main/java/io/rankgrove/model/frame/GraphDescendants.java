package io.rankgrove.model.frame;

import io.rankgrove.model.internal.base.Interruption;
import io.rankgrove.model.internal.base.Walks;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;

/** Works on any graph and with any reduction, one location at a time. Not thread-safe. */
final class GraphDescendants implements Descendants {
  private static final int NONE = -1;

  private final Graph graph;
  private final Rows rows;
  private final int[] postOrder;
  private final double[] terms;
  private int termCount;

  GraphDescendants(Graph graph, Rows rows) {
    this.graph = graph;
    this.rows = rows;
    postOrder = graph.postOrder();
    terms = new double[graph.size() + 1];
  }

  /** A cycle has endless paths, so the links that close one are not followed. */
  @Override
  public double[] subtree(double[] values, Reduction reduction) {
    return byLocation(
        values,
        own -> {
          double[] totals = new double[own.length];
          for (int id : postOrder) {
            addTerm(own[id]);
            for (int child : graph.callees(id)) {
              if (!graph.isWithin(id, child)) {
                addTerm(totals[child]);
              }
            }
            totals[id] = reduceTerms(reduction);
          }
          return id -> totals[id];
        });
  }

  /** The nodes of a cycle reach the same nodes, so one search serves them all. */
  @Override
  public double[] subgraph(double[] values, Reduction reduction) {
    int[] leaders = cycleLeaders();
    return byLocation(
        values,
        own -> {
          int[] lastSearch = unmarked();
          Map<Integer, Double> totals = new HashMap<>();
          return id ->
              totals.computeIfAbsent(
                  leaders[id],
                  leader -> {
                    addReachable(leader, own, lastSearch);
                    return reduceTerms(reduction);
                  });
        });
  }

  @Override
  public double[] lessChildren(double[] values) {
    return byLocation(
        values,
        own ->
            id ->
                own[id]
                    - Arrays.stream(graph.callees(id))
                        .filter(child -> child != id && !Double.isNaN(own[child]))
                        .mapToDouble(child -> own[child])
                        .sum());
  }

  /** Gives the formula each location's values by node id, and asks it for each row's node. */
  private double[] byLocation(double[] values, Function<double[], IntToDoubleFunction> formula) {
    double[] result = new double[values.length];
    double[] own = new double[graph.size()];
    for (int location = 0; location < rows.locations().size(); location++) {
      Arrays.fill(own, Double.NaN);
      for (int row = rows.start(location); row < rows.end(location); row++) {
        own[rows.node(row)] = values[row];
      }
      IntToDoubleFunction ofNode = formula.apply(own);
      for (int row = rows.start(location); row < rows.end(location); row++) {
        result[row] = ofNode.applyAsDouble(rows.node(row));
      }
    }
    return result;
  }

  private void addReachable(int start, double[] own, int[] lastSearch) {
    Interruption.check();
    lastSearch[start] = start;
    addTerm(own[start]);
    Walks.flood(
        new int[] {start},
        graph::callees,
        id -> {
          if (lastSearch[id] == start) {
            return false;
          }
          lastSearch[id] = start;
          addTerm(own[id]);
          return true;
        });
  }

  /** For each node, one member of its strongly connected component, by Kosaraju's method. */
  private int[] cycleLeaders() {
    int[][] callers = graph.callers();
    int[] leaders = unmarked();
    for (int i = postOrder.length - 1; i >= 0; i--) {
      int leader = postOrder[i];
      IntPredicate claim =
          id -> {
            boolean free = leaders[id] == NONE;
            leaders[id] = free ? leader : leaders[id];
            return free;
          };
      if (claim.test(leader)) {
        Walks.flood(new int[] {leader}, id -> callers[id], claim);
      }
    }
    return leaders;
  }

  private int[] unmarked() {
    int[] marks = new int[graph.size()];
    Arrays.fill(marks, NONE);
    return marks;
  }

  private void addTerm(double value) {
    if (!Double.isNaN(value)) {
      terms[termCount++] = value;
    }
  }

  private double reduceTerms(Reduction reduction) {
    double result = termCount == 0 ? Double.NaN : reduction.apply(Arrays.copyOf(terms, termCount));
    termCount = 0;
    return result;
  }
}
