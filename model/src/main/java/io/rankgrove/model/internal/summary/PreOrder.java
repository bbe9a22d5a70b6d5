package io.rankgrove.model.internal.summary;

import io.rankgrove.model.Node;
import io.rankgrove.model.internal.tree.CallTree;
import java.util.Arrays;
import java.util.Comparator;

/** Walks a merged tree with siblings in {@link Node#SIBLING_ORDER}, which no numbering changes. */
public final class PreOrder {
  /** What a walk holds at most. */
  public static final int BYTES_PER_NODE = 32;

  private static final int NONE = -1;

  /** Takes a node and how many ancestors it has. */
  @FunctionalInterface
  public interface Visitor {
    void visit(int id, int level);
  }

  private PreOrder() {}

  public static void walk(CallTree tree, Visitor visitor) {
    int top = tree.size();
    int[] firstChild = new int[top + 1];
    int[] nextSibling = new int[top];
    Arrays.fill(firstChild, NONE);
    for (int id = top - 1; id >= 0; id--) {
      int parent = tree.parent(id) < 0 ? top : tree.parent(id);
      nextSibling[id] = firstChild[parent];
      firstChild[parent] = id;
    }
    Comparator<Integer> order = Comparator.comparing(tree::node, Node.SIBLING_ORDER);
    int level = 0;
    for (int at = sorted(firstChild[top], nextSibling, order); at != NONE; ) {
      visitor.visit(at, level);
      if (firstChild[at] != NONE) {
        at = sorted(firstChild[at], nextSibling, order);
        level++;
      } else {
        for (; nextSibling[at] == NONE && level > 0; level--) {
          at = tree.parent(at);
        }
        at = nextSibling[at];
      }
    }
  }

  /** Links a list of siblings anew, in order, and returns its head. */
  private static int sorted(int first, int[] nextSibling, Comparator<Integer> order) {
    int count = 0;
    for (int at = first; at != NONE; at = nextSibling[at]) {
      count++;
    }
    if (count < 2) {
      return first;
    }
    Integer[] siblings = new Integer[count];
    for (int i = 0, at = first; at != NONE; at = nextSibling[at]) {
      siblings[i++] = at;
    }
    Arrays.sort(siblings, order);
    for (int i = 0; i < count; i++) {
      nextSibling[siblings[i]] = i + 1 < count ? siblings[i + 1] : NONE;
    }
    return siblings[0];
  }
}
