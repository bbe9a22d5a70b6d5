package io.rankgrove.model.internal.tree;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Node;
import io.rankgrove.model.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A tree of names alone, in which nodes that differ only in key, file or line are one. */
public final class NamePaths {
  private final CallTree names = CallTree.merged();
  private int[] idsByNode = {};
  private int nodesKnown;
  private int[] lastNodes = {};
  private CellPlacement lastPlacement = new CellPlacement(lastNodes);

  public int size() {
    return names.size();
  }

  public String name(int id) {
    return names.node(id).label();
  }

  /** An earlier id, or {@link Shape#ROOT}. */
  public int parent(int id) {
    return names.parent(id);
  }

  /** The names from a root down. */
  public List<String> path(int id) {
    return names.path(id).stream().map(Node::label).toList();
  }

  /** The id of a name under a parent, which is added if it is new. */
  public int intern(int parent, String name) {
    return names.intern(parent, new Node(0, 0, 0, name, Map.of(), Map.of()));
  }

  /** Cells by these ids. Every call must give the same tree, which may have grown. */
  public Cells place(CallTree tree, Cells cells, Combine combine) {
    if (tree.size() > idsByNode.length) {
      idsByNode = Arrays.copyOf(idsByNode, 2 * tree.size());
    }
    for (; nodesKnown < tree.size(); nodesKnown++) {
      int parent = tree.parent(nodesKnown);
      idsByNode[nodesKnown] =
          intern(parent < 0 ? Shape.ROOT : idsByNode[parent], tree.node(nodesKnown).name());
    }
    if (!Arrays.equals(cells.nodes(), lastNodes)) {
      lastNodes = cells.nodes();
      lastPlacement =
          new CellPlacement(Arrays.stream(lastNodes).map(node -> idsByNode[node]).toArray());
    }
    return lastPlacement.place(cells.fields(), combine);
  }
}
