package io.rankgrove.views.format;

import io.rankgrove.model.frame.Graph;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.PrimitiveIterator;
import java.util.function.IntPredicate;

/** Unfolds a graph into a tree. A shared node's children appear under it only once. */
final class Walk {
  private Walk() {}

  /**
   * One appearance of a node.
   *
   * @param last whether no sibling follows
   * @param opens whether children follow
   * @param repeated whether it has children that appeared earlier
   */
  record Stop(int node, int depth, boolean last, boolean opens, boolean repeated) {}

  /** Takes the appearances in pre-order. */
  @FunctionalInterface
  interface Visitor {
    void visit(Stop stop) throws IOException;
  }

  static void over(Graph graph, Visitor visitor) throws IOException {
    over(graph, id -> true, Integer.MAX_VALUE, visitor);
  }

  static void over(Graph graph, IntPredicate shown, int levels, Visitor visitor)
      throws IOException {
    BitSet opened = new BitSet();
    Deque<PrimitiveIterator.OfInt> open = new ArrayDeque<>();
    open.push(Arrays.stream(graph.roots()).filter(shown).iterator());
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
              : Arrays.stream(graph.children(node)).filter(shown).toArray();
      visitor.visit(
          new Stop(node, open.size() - 1, !siblings.hasNext(), children.length > 0, repeated));
      if (children.length > 0) {
        opened.set(node);
        open.push(Arrays.stream(children).iterator());
      }
    }
  }

  /**
   * The nodes whose value reaches a share of the largest, signs aside, and the way down to each, so
   * that a cheap caller never hides a costly callee.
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
