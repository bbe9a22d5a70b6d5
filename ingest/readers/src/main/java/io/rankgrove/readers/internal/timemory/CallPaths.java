package io.rankgrove.readers.internal.timemory;

import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Node;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.readers.internal.Subtree;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Gives the regions of a file their place in one call tree, which all its ranks share. */
final class CallPaths {
  private final CallTree tree = CallTree.dictionary();
  private final Limits limits;

  /** Ranks mostly have the same shapes, and one instance of a shape is merged faster. */
  private final Map<Integer, Subtree> lastByThread = new HashMap<>();

  CallPaths(Limits limits) {
    this.limits = limits;
  }

  /** The id of each of one rank's regions, or {@link Shape#ROOT} for timemory's nameless root. */
  int[] intern(List<TimemoryRecord> regions) {
    int[] ids = new int[regions.size()];
    Map<Long, Integer> latestByRollingHash = new HashMap<>();
    Map<Integer, Integer> latestByDepth = new HashMap<>();
    for (int i = 0; i < ids.length; i++) {
      TimemoryRecord region = regions.get(i);
      if (region.inTree) {
        ids[i] = internTreeNode(region, ids);
      } else if (region.hasRollingHash) {
        ids[i] = internRecord(region, latestByRollingHash);
        latestByRollingHash.put(region.rollingHash, ids[i]);
      } else {
        int parent = latestByDepth.getOrDefault(region.depth - 1, Shape.ROOT);
        ids[i] = internUnder(parent, region, region.depth);
        latestByDepth.put(region.depth, ids[i]);
      }
    }
    limits.check(Limit.NODES, tree.size(), "the node count");
    return ids;
  }

  Subtree subtree(int thread, IntStream members) {
    Subtree last = lastByThread.getOrDefault(thread, Subtree.EMPTY);
    Subtree subtree = last.recut(members, tree::parent, tree::node);
    lastByThread.put(thread, subtree);
    return subtree;
  }

  private int internTreeNode(TimemoryRecord region, int[] ids) {
    int depth = Math.max(0, region.depth - 1);
    if (region.parent != TimemoryRecord.NO_PARENT) {
      return internUnder(ids[region.parent], region, depth);
    }
    if (region.hash == 0) {
      return Shape.ROOT;
    }
    return internUnder(region.inclusive.isEmpty() ? Shape.BOOKMARK : Shape.ROOT, region, depth);
  }

  /** Several records can have the parent's rolling hash; in pre-order the latest is the parent. */
  private int internRecord(TimemoryRecord region, Map<Long, Integer> latestByRollingHash) {
    long ofParent = region.rollingHash - region.hash;
    Integer parent =
        ofParent == 0 ? Integer.valueOf(Shape.ROOT) : latestByRollingHash.get(ofParent);
    Node node = node(region, region.depth, region.rollingHash);
    return parent == null
        ? tree.intern(Shape.ROOT, node.annotated(Node.UNATTACHED, "true"))
        : tree.intern(parent, node);
  }

  private int internUnder(int parent, TimemoryRecord region, int depth) {
    long above = parent < 0 ? 0 : tree.node(parent).rollingHash();
    return tree.intern(parent, node(region, depth, above + region.hash));
  }

  private static Node node(TimemoryRecord region, int depth, long rollingHash) {
    Map<String, String> annotations = SourceLines.annotations(region.label);
    Node node = new Node(depth, region.hash, rollingHash, region.label, Map.of(), annotations);
    if (region.inTree && region.tags.length > 1) {
      Stream<String> threads = Arrays.stream(region.tags).mapToObj(Integer::toString);
      return node.annotated(Component.THREADS, threads.collect(Collectors.joining(",")));
    }
    return node;
  }
}
