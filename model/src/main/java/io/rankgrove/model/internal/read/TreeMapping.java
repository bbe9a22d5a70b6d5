package io.rankgrove.model.internal.read;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Node;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.model.internal.tree.CellPlacement;
import io.rankgrove.model.internal.tree.Cells;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Maps a partition's dictionary into a merged tree, rank by rank. Nodes enter the tree only when a
 * rank has numbers at or below them, so what replaced fragments left in the dictionary stays
 * unseen.
 */
final class TreeMapping {
  private static final int UNMAPPED = -3;
  private static final int NOT_UNDER_A_BOOKMARK = -1;

  private final CallTree dictionary;
  private final CallTree tree;
  private final int[] treeIds;

  /** For each dictionary id, the bookmark at the top of its path. */
  private final int[] bookmarks;

  private final boolean hasBookmarks;
  private int[] mappedForRank = {};
  private int[] lastNodes = {};
  private CellPlacement lastPlacement = new CellPlacement(lastNodes);

  TreeMapping(CallTree dictionary, CallTree tree) {
    this.dictionary = dictionary;
    this.tree = tree;
    treeIds = new int[dictionary.size()];
    Arrays.fill(treeIds, UNMAPPED);
    bookmarks = new int[dictionary.size()];
    for (int id = 0; id < bookmarks.length; id++) {
      int parent = dictionary.parent(id);
      int atTop = parent == Shape.BOOKMARK ? id : NOT_UNDER_A_BOOKMARK;
      bookmarks[id] = parent >= 0 ? bookmarks[parent] : atTop;
    }
    hasBookmarks = Arrays.stream(bookmarks).anyMatch(top -> top != NOT_UNDER_A_BOOKMARK);
  }

  /** Resolves the rank's bookmarks, which may lead elsewhere on every rank. */
  void startRank(RankCells rank) {
    if (!hasBookmarks) {
      return;
    }
    Arrays.stream(mappedForRank).forEach(id -> treeIds[id] = UNMAPPED);
    lastNodes = new int[0];
    lastPlacement = new CellPlacement(lastNodes);
    int[] used = usedWithAncestors(rank);
    mappedForRank =
        Arrays.stream(used).filter(id -> bookmarks[id] != NOT_UNDER_A_BOOKMARK).toArray();
    Map<Integer, List<Integer>> subtrees =
        Arrays.stream(used).boxed().collect(Collectors.groupingBy(id -> bookmarks[id]));
    BookmarkTargets targets = new BookmarkTargets(tree);
    subtrees.getOrDefault(NOT_UNDER_A_BOOKMARK, List.of()).forEach(id -> targets.add(treeId(id)));
    subtrees.remove(NOT_UNDER_A_BOOKMARK);
    // A bookmark may name a node that is itself under a bookmark, so attach in rounds.
    while (!subtrees.isEmpty()) {
      Map<Integer, Integer> matches = new HashMap<>();
      for (int bookmark : subtrees.keySet()) {
        targets.first(dictionary.node(bookmark)).ifPresent(target -> matches.put(bookmark, target));
      }
      if (matches.isEmpty()) {
        subtrees.keySet().forEach(bookmark -> matches.put(bookmark, Shape.ROOT));
      }
      matches.forEach(
          (bookmark, target) -> attach(requireNonNull(subtrees.remove(bookmark)), target, targets));
    }
  }

  /** Cells in the tree's ids. Those at an unattached bookmark itself have no place and are left. */
  Cells map(Cells cells, Combine combine) {
    if (!Arrays.equals(cells.nodes(), lastNodes)) {
      lastNodes = cells.nodes();
      int[] ids = new int[lastNodes.length];
      for (int i = 0; i < ids.length; i++) {
        ids[i] = treeId(lastNodes[i]);
      }
      lastPlacement = new CellPlacement(ids);
    }
    Cells placed = lastPlacement.place(cells.fields(), combine);
    return placed.size() > 0 && placed.nodes()[0] < 0 ? placed.slice(1, placed.size()) : placed;
  }

  int treeId(int id) {
    if (treeIds[id] != UNMAPPED) {
      return treeIds[id];
    }
    int parent = dictionary.parent(id);
    if (parent >= 0 && treeIds[parent] == UNMAPPED) {
      Deque<Integer> unmapped = new ArrayDeque<>();
      for (int at = parent; at >= 0 && treeIds[at] == UNMAPPED; at = dictionary.parent(at)) {
        unmapped.push(at);
      }
      unmapped.forEach(this::addBelowMappedParent);
    }
    addBelowMappedParent(id);
    return treeIds[id];
  }

  private void addBelowMappedParent(int id) {
    int parent = dictionary.parent(id);
    treeIds[id] = tree.intern(parent < 0 ? Shape.ROOT : treeIds[parent], dictionary.node(id));
  }

  /** The subtree lists ascending ids, so its bookmark comes first. */
  private void attach(List<Integer> subtree, int target, BookmarkTargets targets) {
    treeIds[subtree.get(0)] = target;
    for (int id : subtree.subList(1, subtree.size())) {
      int parent = treeIds[dictionary.parent(id)];
      Node node =
          parent == Shape.ROOT
              ? dictionary.node(id).movedUnder(null).annotated(Node.UNATTACHED, "true")
              : dictionary.node(id).movedUnder(tree.node(parent));
      treeIds[id] = tree.intern(parent, node);
      targets.add(treeIds[id]);
    }
  }

  private int[] usedWithAncestors(RankCells rank) {
    BitSet used = new BitSet();
    for (RankCells.Entry entry : rank.entries()) {
      for (int id : entry.cells().nodes()) {
        for (int at = id; at >= 0 && !used.get(at); at = dictionary.parent(at)) {
          used.set(at);
        }
      }
    }
    return used.stream().toArray();
  }
}
