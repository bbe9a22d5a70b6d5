package io.rankgrove.readers.internal;

import io.rankgrove.model.Node;
import java.util.HashMap;
import java.util.Map;

/** Keeps a tree's equal siblings apart until a squash, as Hatchet does. */
public final class EqualSiblings {
  private record Name(int parent, long hash) {}

  private final Map<Name, Integer> counts = new HashMap<>();

  /**
   * The node with a key that no earlier child of the parent has. Rising hashes keep their order.
   */
  public Node apart(int parent, Node node) {
    int copy = counts.merge(new Name(parent, node.hash()), 1, Integer::sum) - 1;
    return new Node(
        node.depth(),
        node.hash() + copy,
        node.rollingHash() + copy,
        node.label(),
        node.attributes(),
        node.annotations());
  }
}
