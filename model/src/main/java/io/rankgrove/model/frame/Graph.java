package io.rankgrove.model.frame;

import io.rankgrove.model.Internal;
import io.rankgrove.model.Node;
import java.util.Arrays;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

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
  private final int[] ends;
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
    ends = new int[parents.length];
    for (int id = parents.length - 1; id >= 0; id--) {
      ends[id] = Math.max(ends[id], id + 1);
      if (parents[id] != NO_PARENT) {
        ends[parents[id]] = Math.max(ends[parents[id]], ends[id]);
      }
    }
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

  /** A node's name, attribute or annotation under this key, or null if it has none. */
  public @Nullable String text(int id, String key) {
    Node node = nodes.get(id);
    return key.equals(Node.NAME)
        ? node.name()
        : node.attributes().getOrDefault(key, node.annotations().get(key));
  }

  /** The keys for which some node has a {@link #text}. */
  public SortedSet<String> textKeys() {
    SortedSet<String> keys = new TreeSet<>(List.of(Node.NAME));
    for (Node node : nodes) {
      keys.addAll(node.attributes().keySet());
      keys.addAll(node.annotations().keySet());
    }
    return keys;
  }

  /** For each node, all that call it. Computed anew each time. */
  @Internal
  public int[][] callers() {
    int[] counts = new int[size()];
    Arrays.stream(children).flatMapToInt(Arrays::stream).forEach(child -> counts[child]++);
    int[][] callers = new int[size()][];
    Arrays.setAll(callers, id -> new int[counts[id]]);
    for (int id = size() - 1; id >= 0; id--) {
      for (int child : children[id]) {
        callers[child][--counts[child]] = id;
      }
    }
    return callers;
  }

  /** The array itself, which nobody may change. */
  int[] callees(int id) {
    return children[id];
  }

  /** Whether {@link #parent} steps, if any, lead from the node to the ancestor. */
  boolean isWithin(int id, int ancestor) {
    return id >= ancestor && id < ends[ancestor];
  }

  /** The ids with every node after its callees, but for the links that close a cycle. */
  int[] postOrder() {
    int[] order = new int[size()];
    for (int id = 0; id < order.length; id++) {
      // Of the nodes before the end of its subtree, only its ancestors finish later.
      order[ends[id] - 1 - depths[id]] = id;
    }
    return order;
  }
}
