package io.rankgrove.model.frame;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.stream.IntStream;

/** The union of two graphs, with the mapping from each graph's node ids to its own. */
final class GraphUnion {
  private static final int UNPAIRED = -1;

  final Graph graph;
  final int[] leftIds;
  final int[] rightIds;

  GraphUnion(Graph left, Graph right) {
    if (left.equals(right)) {
      // Building a call graph again may reorder its equal siblings.
      graph = left;
      leftIds = ids(left);
      rightIds = leftIds;
      return;
    }
    GraphBuilder builder = new GraphBuilder();
    int[] leftHandles =
        IntStream.range(0, left.size()).map(id -> builder.add(left.node(id))).toArray();
    int[] rightHandles = pair(left, right);
    for (int id = 0; id < right.size(); id++) {
      if (rightHandles[id] == UNPAIRED) {
        rightHandles[id] = builder.add(right.node(id));
      }
    }
    builder.linkLike(left, leftHandles);
    builder.linkLike(right, rightHandles);
    GraphBuilder.Numbered numbered = builder.build();
    graph = numbered.graph();
    leftIds = numbered.through(leftHandles).ids();
    rightIds = numbered.through(rightHandles).ids();
  }

  /** For each right node the left one that it corresponds to, or {@link #UNPAIRED}. */
  private static int[] pair(Graph left, Graph right) {
    Pairing pairing = new Pairing(left, right);
    if (!(left.isTree() && right.isTree()) && isKeyedByFrame(left) && isKeyedByFrame(right)) {
      // A function of a call graph is the same function whoever calls it.
      pairing.pair(ids(left), ids(right));
    } else {
      pairing.pair(left.roots(), right.roots());
      for (Integer id = pairing.paired.poll(); id != null; id = pairing.paired.poll()) {
        pairing.pair(left.callees(pairing.leftByRight[id]), right.callees(id));
      }
    }
    return pairing.leftByRight;
  }

  private static boolean isKeyedByFrame(Graph graph) {
    return Arrays.stream(ids(graph)).mapToObj(id -> Identity.of(graph, id)).distinct().count()
        == graph.size();
  }

  private static int[] ids(Graph graph) {
    return IntStream.range(0, graph.size()).toArray();
  }

  private static final class Pairing {
    final Graph left;
    final Graph right;
    final int[] leftByRight;
    final BitSet taken = new BitSet();
    final Queue<Integer> paired = new ArrayDeque<>();

    Pairing(Graph left, Graph right) {
      this.left = left;
      this.right = right;
      leftByRight = new int[right.size()];
      Arrays.fill(leftByRight, UNPAIRED);
    }

    /** Pairs equal nodes one to one, in order. */
    void pair(int[] leftIds, int[] rightIds) {
      Map<Identity, Queue<Integer>> free = new HashMap<>();
      for (int id : leftIds) {
        if (!taken.get(id)) {
          free.computeIfAbsent(Identity.of(left, id), unused -> new ArrayDeque<>(1)).add(id);
        }
      }
      for (int id : rightIds) {
        Queue<Integer> equal = free.get(Identity.of(right, id));
        if (leftByRight[id] == UNPAIRED && equal != null && !equal.isEmpty()) {
          leftByRight[id] = equal.remove();
          taken.set(leftByRight[id]);
          paired.add(id);
        }
      }
    }
  }
}
