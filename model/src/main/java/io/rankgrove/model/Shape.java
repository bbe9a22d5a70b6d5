package io.rankgrove.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The nodes of a fragment, parents first. Immutable.
 *
 * <p>A shape with edges is a call graph: its nodes have no parents and are keyed by frame alone.
 * Reusing one instance for several fragments lets the merge skip its dictionary.
 */
public final class Shape {
  /** The parent of an outermost node. */
  public static final int ROOT = -1;

  /**
   * The parent of a timemory bookmark: a stand-in for a node of another thread, known only by its
   * hash and depth.
   */
  public static final int BOOKMARK = -2;

  public static final Shape EMPTY = builder().build();

  private final List<Node> nodes;
  private final int[] parents;
  private final List<Edge> edges;
  private final int levels;
  private final int longestLabelBytes;

  private Shape(Builder builder) {
    nodes = List.copyOf(builder.nodes);
    parents = Arrays.copyOf(builder.parents, nodes.size());
    edges = List.copyOf(builder.edges);
    int[] level = new int[parents.length];
    int deepest = 0;
    int longest = 0;
    for (int i = 0; i < parents.length; i++) {
      level[i] = parents[i] < 0 ? 1 : level[parents[i]] + 1;
      deepest = Math.max(deepest, Math.max(level[i], nodes.get(i).depth() + 1));
      longest = Math.max(longest, textBytes(i));
    }
    levels = deepest;
    longestLabelBytes = longest;
  }

  public static Builder builder() {
    return new Builder();
  }

  public int size() {
    return parents.length;
  }

  public Node node(int position) {
    return nodes.get(position);
  }

  /** An earlier position, {@link #ROOT} or {@link #BOOKMARK}. */
  public int parent(int position) {
    return parents[position];
  }

  public List<Edge> edges() {
    return edges;
  }

  /** The length of the longest path. */
  @Internal
  public int levels() {
    return levels;
  }

  /** The UTF-8 size of a node's label, attributes and annotations. */
  @Internal
  public int textBytes(int position) {
    Node node = nodes.get(position);
    return node.label().getBytes(UTF_8).length
        + textBytes(node.attributes())
        + textBytes(node.annotations());
  }

  static int textBytes(Map<String, String> texts) {
    int bytes = 0;
    for (Map.Entry<String, String> text : texts.entrySet()) {
      bytes += text.getKey().getBytes(UTF_8).length + text.getValue().getBytes(UTF_8).length;
    }
    return bytes;
  }

  int longestLabelBytes() {
    return longestLabelBytes;
  }

  /** Collects nodes, parents first. Each method that adds a node returns its position. */
  public static final class Builder {
    private final List<Node> nodes = new ArrayList<>();
    private final List<Edge> edges = new ArrayList<>();
    private int[] parents = new int[16];

    private Builder() {}

    /** Adds a node with the key that timemory would give it. */
    public int add(int parent, String label) {
      return add(parent, label, Map.of(), Map.of());
    }

    /** Adds a node with a computed key, into which the attributes enter. */
    public int add(
        int parent, String label, Map<String, String> attributes, Map<String, String> annotations) {
      return add(parent, Node.under(parentNode(parent), label, attributes, annotations));
    }

    /** Adds a node whose key the source gave. */
    public int add(int parent, Node node) {
      checkParent(parent);
      if (node.depth() < 0 || node.depth() == Integer.MAX_VALUE) {
        throw RejectReason.BAD_SHAPE.because(
            "node %d has the depth %d; depths count from 0", nodes.size(), node.depth());
      }
      if (nodes.size() == parents.length) {
        parents = Arrays.copyOf(parents, 2 * parents.length);
      }
      parents[nodes.size()] = parent;
      nodes.add(node);
      return nodes.size() - 1;
    }

    /** Adds an edge of a call graph between nodes that are already added. */
    public void link(int caller, int callee) {
      if (!(caller == ROOT || isFrame(caller)) || !isFrame(callee)) {
        throw RejectReason.BAD_SHAPE.because(
            "the edge from %d to %d must join nodes without parents, among the shape's %,d",
            caller, callee, nodes.size());
      }
      edges.add(new Edge(caller, callee));
    }

    /** The node that the next one would have as its parent, or null if it would have none. */
    @Internal
    public @Nullable Node parentNode(int parent) {
      checkParent(parent);
      return parent < 0 ? null : nodes.get(parent);
    }

    public int size() {
      return nodes.size();
    }

    public Shape build() {
      return new Shape(this);
    }

    private boolean isFrame(int position) {
      return position >= 0 && position < nodes.size() && parents[position] == ROOT;
    }

    private void checkParent(int parent) {
      if (parent < BOOKMARK || parent >= nodes.size()) {
        throw RejectReason.BAD_SHAPE.because(
            "node %d has the parent position %d; a parent must come before its children, and a root"
                + " has -1",
            nodes.size(), parent);
      }
    }
  }
}
