package io.rankgrove.model.frame;

import io.rankgrove.model.Internal;
import io.rankgrove.model.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Collects nodes and links in any order, and numbers them in pre-order. */
@Internal
public final class GraphBuilder {
  private static final int[] NO_NODES = {};
  private static final int UNVISITED = -1;

  private final List<Node> nodes = new ArrayList<>();
  private final LongStream.Builder links = LongStream.builder();
  private final BitSet markedRoots = new BitSet();
  private final BitSet called = new BitSet();

  /**
   * A graph, with the mapping from the builder's handles to its node ids.
   *
   * @param ids for each handle, the node's id in the graph
   */
  public record Numbered(Graph graph, int[] ids) {
    /** The same graph, where entry {@code i} of the ids is that of {@code handles[i]}. */
    Numbered through(int[] handles) {
      return new Numbered(
          graph,
          Arrays.stream(handles).map(h -> h < ids.length ? ids[h] : Graph.NO_PARENT).toArray());
    }
  }

  /** Adds a node and returns its handle. Handles count from 0. */
  public int add(Node node) {
    nodes.add(node);
    return nodes.size() - 1;
  }

  /** Links two handles. Repeating a link changes nothing. */
  public void link(int parent, int child) {
    links.add(((long) parent << Integer.SIZE) | child);
    called.set(child);
  }

  /** Makes a node a root even if it has a parent. A node without parents always is one. */
  public void markRoot(int handle) {
    markedRoots.set(handle);
  }

  /** Copies another graph's links and roots, given the handle of each of its nodes. */
  void linkLike(Graph other, int[] handles) {
    for (int id = 0; id < other.size(); id++) {
      for (int child : other.callees(id)) {
        link(handles[id], handles[child]);
      }
    }
    Arrays.stream(other.roots()).forEach(root -> markRoot(handles[root]));
  }

  /** Builds the graph, once, with siblings in {@link Node#SIBLING_ORDER}. */
  public Numbered build() {
    return build(Node.SIBLING_ORDER);
  }

  /** Builds the graph, once. Siblings that compare as equal stay in the order they were added. */
  public Numbered build(Comparator<Node> siblingOrder) {
    Comparator<Integer> order = Comparator.comparing(nodes::get, siblingOrder);
    Walk walk = new Walk(childrenByHandle(order));
    IntStream.Builder roots = IntStream.builder();
    for (int root : sorted(handles().filter(h -> markedRoots.get(h) || !called.get(h)), order)) {
      roots.add(walk.visit(root));
    }
    // What is left hangs from a cycle that no root reaches.
    for (int handle : sorted(handles().filter(h -> walk.ids[h] == UNVISITED), order)) {
      if (walk.ids[handle] == UNVISITED) {
        roots.add(walk.visit(handle));
      }
    }
    return walk.finish(roots.build().toArray());
  }

  private IntStream handles() {
    return IntStream.range(0, nodes.size());
  }

  private int[][] childrenByHandle(Comparator<Integer> order) {
    int[][] children = new int[nodes.size()][];
    Arrays.fill(children, NO_NODES);
    long[] all = links.build().sorted().toArray();
    for (int from = 0, to = 0; from < all.length; from = to) {
      int parent = (int) (all[from] >>> Integer.SIZE);
      while (to < all.length && all[to] >>> Integer.SIZE == parent) {
        to++;
      }
      children[parent] =
          to - from == 1
              ? new int[] {(int) all[from]}
              : sorted(Arrays.stream(all, from, to).mapToInt(link -> (int) link).distinct(), order);
    }
    return children;
  }

  private static int[] sorted(IntStream handles, Comparator<Integer> order) {
    return handles.boxed().sorted(order).mapToInt(Integer::intValue).toArray();
  }

  private final class Walk {
    final int[][] children;
    final int[] ids = new int[nodes.size()];
    final int[] handles = new int[nodes.size()];
    final int[] parents = new int[nodes.size()];
    final int[] childrenSeen = new int[nodes.size()];
    int visited;

    Walk(int[][] children) {
      this.children = children;
      Arrays.fill(ids, UNVISITED);
    }

    /** Numbers what the root reaches and returns the root's id. The parent ids are the stack. */
    int visit(int root) {
      int at = ids[root] == UNVISITED ? enter(root, Graph.NO_PARENT) : Graph.NO_PARENT;
      while (at != Graph.NO_PARENT) {
        int[] callees = children[handles[at]];
        if (childrenSeen[at] == callees.length) {
          at = parents[at];
        } else {
          int child = callees[childrenSeen[at]++];
          at = ids[child] == UNVISITED ? enter(child, at) : at;
        }
      }
      return ids[root];
    }

    int enter(int handle, int parent) {
      ids[handle] = visited;
      handles[visited] = handle;
      parents[visited] = parent;
      return visited++;
    }

    Numbered finish(int[] roots) {
      int[][] childIds = new int[visited][];
      for (int id = 0; id < visited; id++) {
        int[] callees = children[handles[id]];
        Arrays.setAll(callees, i -> ids[callees[i]]);
        childIds[id] = callees;
      }
      List<Node> ordered = Arrays.stream(handles).mapToObj(nodes::get).toList();
      return new Numbered(new Graph(ordered, roots, childIds, parents), ids);
    }
  }
}
