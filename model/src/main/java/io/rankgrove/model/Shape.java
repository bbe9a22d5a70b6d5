package io.rankgrove.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.model.internal.base.TextMaps;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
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

  private static final int MAX_UTF8_BYTES_PER_CHAR = 3;

  private final Node[] nodes;
  private final int[] parents;
  private final List<Edge> edges;
  private final int levels;
  private final long longestTextChars;
  private final long heapBytes;

  private Shape(Builder builder) {
    nodes = Arrays.copyOf(builder.nodes, builder.size);
    parents = Arrays.copyOf(builder.parents, builder.size);
    edges = List.copyOf(builder.edges);
    int[] level = new int[parents.length];
    int deepest = 0;
    long longest = 0;
    long bytes = 0;
    Map<String, String> annotations = Map.of();
    long annotationChars = 0;
    for (int i = 0; i < parents.length; i++) {
      Node node = nodes[i];
      if (!node.annotations().equals(annotations)) {
        annotations = node.annotations();
        annotationChars = TextMaps.length(annotations);
      }
      level[i] = parents[i] < 0 ? 1 : level[parents[i]] + 1;
      deepest = Math.max(deepest, Math.max(level[i], node.depth() + 1));
      long chars = node.label().length() + TextMaps.length(node.attributes()) + annotationChars;
      longest = Math.max(longest, chars);
      bytes += node.heapBytes(chars);
    }
    levels = deepest;
    longestTextChars = longest;
    heapBytes = bytes;
  }

  public static Builder builder() {
    return builder(16);
  }

  /** With room for so many nodes. */
  @Internal
  public static Builder builder(int expectedSize) {
    return new Builder(Math.max(1, expectedSize));
  }

  public int size() {
    return parents.length;
  }

  public Node node(int position) {
    return nodes[position];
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

  /** About what its nodes would add to a tree that has none of them. */
  @Internal
  public long heapBytes() {
    return heapBytes;
  }

  /** The UTF-8 size of a node's label, attributes and annotations. */
  @Internal
  public int textBytes(int position) {
    Node node = nodes[position];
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

  /** Whether a node's texts might take more bytes than this, told without encoding them. */
  boolean mayHaveTextOver(long bytes) {
    return longestTextChars * MAX_UTF8_BYTES_PER_CHAR > bytes;
  }

  int longestLabelBytes() {
    return IntStream.range(0, size()).map(this::textBytes).max().orElse(0);
  }

  /** Collects nodes, parents first. Each method that adds a node returns its position. */
  public static final class Builder {
    private final List<Edge> edges = new ArrayList<>();
    private Node[] nodes;
    private int[] parents;
    private int size;

    private Builder(int capacity) {
      nodes = new Node[capacity];
      parents = new int[capacity];
    }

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
            "node %d has the depth %d; depths count from 0", size, node.depth());
      }
      if (size == parents.length) {
        parents = Arrays.copyOf(parents, 2 * size);
        nodes = Arrays.copyOf(nodes, 2 * size);
      }
      parents[size] = parent;
      nodes[size] = node;
      return size++;
    }

    /** Adds an edge of a call graph between nodes that are already added. */
    public void link(int caller, int callee) {
      if (!(caller == ROOT || isFrame(caller)) || !isFrame(callee)) {
        throw RejectReason.BAD_SHAPE.because(
            "the edge from %d to %d must join nodes without parents, among the shape's %,d",
            caller, callee, size);
      }
      edges.add(new Edge(caller, callee));
    }

    /** The node that the next one would have as its parent, or null if it would have none. */
    @Internal
    public @Nullable Node parentNode(int parent) {
      checkParent(parent);
      return parent < 0 ? null : nodes[parent];
    }

    public int size() {
      return size;
    }

    public Shape build() {
      return new Shape(this);
    }

    private boolean isFrame(int position) {
      return position >= 0 && position < size && parents[position] == ROOT;
    }

    private void checkParent(int parent) {
      if (parent < BOOKMARK || parent >= size) {
        throw RejectReason.BAD_SHAPE.because(
            "node %d has the parent position %d; a parent must come before its children, and a root"
                + " has -1",
            size, parent);
      }
    }
  }
}
