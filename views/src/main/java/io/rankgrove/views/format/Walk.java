package io.rankgrove.views.format;

import io.rankgrove.model.frame.Graph;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.PrimitiveIterator;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Unfolds a graph into a tree. A shared node's children appear under it only once. */
final class Walk {
  static final UnaryOperator<IntStream> AS_STORED = siblings -> siblings;

  private Walk() {}

  /**
   * One appearance of a node.
   *
   * @param last whether no sibling follows
   * @param opens whether children follow
   * @param repeated whether it has children that appeared earlier
   */
  record Visit(int node, int depth, boolean last, boolean opens, boolean repeated) {}

  /** Takes the appearances in pre-order. */
  @FunctionalInterface
  interface Visitor {
    void visit(Visit visit) throws IOException;
  }

  static void over(Graph graph, Visitor visitor) throws IOException {
    over(graph, id -> true, AS_STORED, Integer.MAX_VALUE, visitor);
  }

  static void over(
      Graph graph, IntPredicate shown, UnaryOperator<IntStream> order, int levels, Visitor visitor)
      throws IOException {
    BitSet opened = new BitSet();
    Deque<PrimitiveIterator.OfInt> open = new ArrayDeque<>();
    open.push(order.apply(Arrays.stream(graph.roots()).filter(shown)).iterator());
    while (!open.isEmpty()) {
      PrimitiveIterator.OfInt siblings = open.element();
      if (!siblings.hasNext()) {
        open.pop();
        continue;
      }
      int node = siblings.nextInt();
      boolean repeated = opened.get(node);
      int[] children =
          repeated || open.size() >= levels
              ? new int[0]
              : order.apply(Arrays.stream(graph.children(node)).filter(shown)).toArray();
      visitor.visit(
          new Visit(node, open.size() - 1, !siblings.hasNext(), children.length > 0, repeated));
      if (children.length > 0) {
        opened.set(node);
        open.push(Arrays.stream(children).iterator());
      }
    }
  }

  /** Orders siblings by the size of their values, with those that have none last. */
  static UnaryOperator<IntStream> heaviestFirst(double[] values) {
    return siblings ->
        siblings
            .boxed()
            .sorted(Comparator.comparingDouble(id -> -Math.abs(values[id])))
            .mapToInt(Integer::intValue);
  }

  /**
   * The nodes whose absolute value is at least a share of the largest, and their ancestors, so that
   * a cheap caller never hides a costly callee.
   */
  static BitSet reaching(Graph graph, double[] values, double share) {
    double least =
        share * Arrays.stream(values).filter(Double::isFinite).map(Math::abs).max().orElse(0);
    BitSet kept = new BitSet();
    for (int id = graph.size() - 1; id >= 0; id--) {
      if (share == 0 || kept.get(id) || Math.abs(values[id]) >= least) {
        kept.set(id);
        kept.set(graph.parent(id) == Graph.NO_PARENT ? id : graph.parent(id));
      }
    }
    return kept;
  }
}
