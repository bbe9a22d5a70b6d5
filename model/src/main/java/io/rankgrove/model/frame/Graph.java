package io.rankgrove.model.frame;

import io.rankgrove.model.Node;
import java.util.Arrays;
import java.util.List;

/**
 * Nodes and the calls between them: trees, shared nodes or cycles. Immutable.
 *
 * <p>A node's id is its position in a pre-order walk, so in a tree a parent precedes its children
 * and a subtree is a run of ids.
 */
public final class Graph {
  /** The parent of a root. */
  public static final int NO_PARENT = -1;

  private final List<Node> nodes;
  private final int[] roots;
  private final int[][] children;
  private final int[] parents;
  private final int[] depths;
  private final boolean tree;

  Graph(List<Node> nodes, int[] roots, int[][] children, int[] parents) {
    this.nodes = nodes;
    this.roots = roots;
    this.children = children;
    this.parents = parents;
    depths = new int[parents.length];
    long links = roots.length;
    for (int id = 0; id < parents.length; id++) {
      depths[id] = parents[id] == NO_PARENT ? 0 : depths[parents[id]] + 1;
      links += children[id].length;
    }
    tree = links == parents.length;
  }

  public int size() {
    return nodes.size();
  }

  public Node node(int id) {
    return nodes.get(id);
  }

  public int[] roots() {
    return roots.clone();
  }

  /** The node's callees, in sibling order. */
  public int[] children(int id) {
    return children[id].clone();
  }

  /** The parent through which the pre-order walk first reaches the node, or {@link #NO_PARENT}. */
  public int parent(int id) {
    return parents[id];
  }

  /** The number of {@link #parent} steps up to a root. */
  public int depth(int id) {
    return depths[id];
  }

  /** Whether every node is reached exactly one way. */
  public boolean isTree() {
    return tree;
  }

  /** The names from a root down to the node, along {@link #parent}. */
  public List<String> path(int id) {
    String[] names = new String[depths[id] + 1];
    for (int at = id; at != NO_PARENT; at = parents[at]) {
      names[depths[at]] = nodes.get(at).name();
    }
    return Arrays.asList(names);
  }
}
