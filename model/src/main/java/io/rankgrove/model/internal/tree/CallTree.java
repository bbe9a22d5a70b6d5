package io.rankgrove.model.internal.tree;

import io.rankgrove.model.Node;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.base.TextMaps;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/**
 * Gives each distinct node under each parent a dense id. Ids only grow, so a parent's is below its
 * children's. Not thread-safe.
 */
public final class CallTree {
  static final int ABSENT = -3;

  private static final int PROBES_BY_HASH = 4;

  private final boolean byKeyAlone;
  private Node[] nodes = new Node[16];
  private int[] parents = new int[16];
  private int size;

  /** Open addressing over id + 1, at most half full. A map entry per node would triple the size. */
  private int[] slots = new int[32];

  private CallTree(boolean byKeyAlone) {
    this.byKeyAlone = byKeyAlone;
  }

  /**
   * A job's dictionary, in which nodes that differ only in attributes or annotations stay apart.
   * That keeps it append-only, and keeps the text of replaced fragments out of later frames.
   */
  public static CallTree dictionary() {
    return new CallTree(false);
  }

  /** A merged tree, in which nodes with equal keys under one parent are one. */
  public static CallTree merged() {
    return new CallTree(true);
  }

  /**
   * The nodes that a dictionary has now, for another thread to read while it grows. Nothing may be
   * interned in the result or looked up by key.
   */
  public CallTree snapshot() {
    CallTree snapshot = new CallTree(byKeyAlone);
    snapshot.nodes = nodes;
    snapshot.parents = parents;
    snapshot.size = size;
    snapshot.slots = new int[0];
    return snapshot;
  }

  public int size() {
    return size;
  }

  public Node node(int id) {
    return nodes[Objects.checkIndex(id, size)];
  }

  /** An id, {@link Shape#ROOT} or {@link Shape#BOOKMARK}. */
  public int parent(int id) {
    return parents[id];
  }

  /** The nodes from a root or a bookmark down. */
  public List<Node> path(int id) {
    List<Node> path = new ArrayList<>();
    for (int at = id; at >= 0; at = parent(at)) {
      path.add(node(at));
    }
    Collections.reverse(path);
    return path;
  }

  /** The id of the node under this parent, which is added if it is new. */
  public int intern(int parent, Node node) {
    int slot = slotOf(parent, node);
    if (slots[slot] != 0) {
      int id = slots[slot] - 1;
      if (byKeyAlone && !nodes[id].equals(node)) {
        nodes[id] = withTextsOfBoth(nodes[id], node);
      }
      return id;
    }
    int id = size++;
    if (id == parents.length) {
      parents = Arrays.copyOf(parents, 2 * id);
      nodes = Arrays.copyOf(nodes, 2 * id);
    }
    parents[id] = parent;
    nodes[id] = node;
    slots[slot] = id + 1;
    if (2 * size > slots.length) {
      rehash();
    }
    return id;
  }

  /** Interns every node of a shape and returns their ids by position. */
  public int[] intern(Shape shape) {
    int[] ids = new int[shape.size()];
    for (int i = 0; i < ids.length; i++) {
      int parent = shape.parent(i);
      ids[i] = intern(parent < 0 ? parent : ids[parent], shape.node(i));
    }
    return ids;
  }

  /** How many nodes interning the shape would add. Changes nothing. */
  public int countNew(Shape shape) {
    int[] ids = new int[shape.size()];
    int added = 0;
    for (int i = 0; i < ids.length; i++) {
      int parent = shape.parent(i) < 0 ? shape.parent(i) : ids[shape.parent(i)];
      int slot = parent == ABSENT ? 0 : slots[slotOf(parent, shape.node(i))];
      ids[i] = slot == 0 ? ABSENT : slot - 1;
      added += slot == 0 ? 1 : 0;
    }
    return added;
  }

  private int slotOf(int parent, Node node) {
    // Without the parent's id, the processor can fetch a shape's nodes side by side.
    int slot = slotAt(node.hash() * 31 + node.rollingHash());
    int mask = slots.length - 1;
    for (int probe = 0; probe < PROBES_BY_HASH; probe++, slot = (slot + 1) & mask) {
      if (slots[slot] == 0 || matches(slots[slot] - 1, parent, node)) {
        return slot;
      }
    }
    // A sender may give every node the same hash. Hashing the label is slow, so it comes second.
    slot = slotAt((node.hash() + node.label().hashCode()) * 31 + parent);
    while (slots[slot] != 0 && !matches(slots[slot] - 1, parent, node)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private int slotAt(long hash) {
    return (int) ((hash * 0x9e3779b97f4a7c15L) >>> Integer.SIZE) & (slots.length - 1);
  }

  private boolean matches(int id, int parent, Node node) {
    Node known = nodes[id];
    return parents[id] == parent
        && known.hasSameKey(node)
        && (byKeyAlone
            || (known.attributes().equals(node.attributes())
                && known.annotations().equals(node.annotations())));
  }

  private void rehash() {
    slots = new int[2 * slots.length];
    for (int id = 0; id < size; id++) {
      slots[slotOf(parents[id], nodes[id])] = id + 1;
    }
  }

  public static Node withTextsOfBoth(Node a, Node b) {
    return new Node(
        a.depth(),
        a.hash(),
        a.rollingHash(),
        a.label(),
        TextMaps.unite(a.attributes(), b.attributes()),
        TextMaps.unite(a.annotations(), b.annotations()));
  }
}
