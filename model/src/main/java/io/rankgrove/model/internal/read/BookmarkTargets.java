package io.rankgrove.model.internal.read;

import io.rankgrove.model.Node;
import io.rankgrove.model.internal.tree.CallTree;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The nodes of one rank that a bookmark can name, by hash and depth. */
final class BookmarkTargets {
  private final CallTree tree;
  private final Map<Mark, List<Integer>> candidates = new HashMap<>();

  private record Mark(long hash, int depth) {
    Mark(Node node) {
      this(node.hash(), node.depth());
    }
  }

  BookmarkTargets(CallTree tree) {
    this.tree = tree;
  }

  void add(int id) {
    candidates.computeIfAbsent(new Mark(tree.node(id)), mark -> new ArrayList<>(1)).add(id);
  }

  /** The match that comes first in pre-order. */
  Optional<Integer> first(Node bookmark) {
    return candidates.getOrDefault(new Mark(bookmark), List.of()).stream()
        .min((a, b) -> Arrays.compare(path(a), path(b), Node.SIBLING_ORDER));
  }

  private Node[] path(int id) {
    return tree.path(id).toArray(Node[]::new);
  }
}
