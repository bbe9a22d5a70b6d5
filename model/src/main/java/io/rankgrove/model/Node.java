package io.rankgrove.model;

import io.rankgrove.model.internal.base.TextMaps;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One place in a call tree. The first four components are timemory's key.
 *
 * @param depth 0 for an outermost region; kept as the source gave it, so not always the parent's
 *     plus one
 * @param rollingHash the sum of the hashes of this node and its ancestors
 * @param label timemory's prefix without tags and indent
 * @param attributes what tells this frame from others with its label, such as file, line and type
 * @param annotations text that describes the node and plays no part in its identity
 */
public record Node(
    int depth,
    long hash,
    long rollingHash,
    String label,
    Map<String, String> attributes,
    Map<String, String> annotations) {

  /** The annotation that holds a name to show in place of the label. */
  public static final String NAME = "name";

  /** The annotation on a worker's subtree whose bookmark matched no node of its rank. */
  public static final String UNATTACHED = "unattached";

  /** The annotation, with the text {@code true}, on a node whose time comes from samples. */
  public static final String SAMPLED = "sampled";

  /** The order in which siblings are listed: by label, then by hash. */
  @Internal
  public static final Comparator<Node> SIBLING_ORDER =
      Comparator.comparing(Node::label)
          .thenComparing((a, b) -> Long.compareUnsigned(a.hash, b.hash))
          .thenComparingInt(Node::depth)
          .thenComparingLong(Node::rollingHash);

  /** A node, its label's two objects and its places in a tree's arrays. */
  private static final int OWN_BYTES = 120;

  public Node {
    attributes = Map.copyOf(attributes);
    annotations = Map.copyOf(annotations);
  }

  /** A node with the key that timemory would give it under {@code parent}, or as a root. */
  @Internal
  public static Node under(
      @Nullable Node parent,
      String label,
      Map<String, String> attributes,
      Map<String, String> annotations) {
    int depth = parent == null ? 0 : parent.depth + 1;
    long hash = Hashes.ofNode(label, attributes, depth);
    return new Node(depth, hash, rollingHashOf(parent) + hash, label, attributes, annotations);
  }

  /** The name to show. */
  public String name() {
    return annotations.getOrDefault(NAME, label);
  }

  /** Whether its time is an estimate from samples. */
  public boolean isSampled() {
    return "true".equals(annotations.get(SAMPLED));
  }

  @Internal
  public boolean hasSameKey(Node other) {
    return hash == other.hash
        && rollingHash == other.rollingHash
        && depth == other.depth
        && label.equals(other.label);
  }

  /** This node with the rolling hash that follows from a new parent, or from none. */
  @Internal
  public Node movedUnder(@Nullable Node parent) {
    return new Node(depth, hash, rollingHashOf(parent) + hash, label, attributes, annotations);
  }

  @Internal
  public Node annotated(String name, String value) {
    Map<String, String> more = new HashMap<>(annotations);
    more.put(name, value);
    return new Node(depth, hash, rollingHash, label, attributes, more);
  }

  /** About what it takes with its texts and its place in a tree. */
  @Internal
  public long heapBytes() {
    return heapBytes(label.length() + TextMaps.length(attributes) + TextMaps.length(annotations));
  }

  /** The same for a caller that has counted the characters. */
  long heapBytes(long chars) {
    return OWN_BYTES + chars + TextMaps.ENTRY_BYTES * (attributes.size() + annotations.size());
  }

  static long rollingHashOf(@Nullable Node node) {
    return node == null ? 0 : node.rollingHash;
  }
}
