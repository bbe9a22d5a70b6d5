package io.rankgrove.model.ranks;

import io.rankgrove.model.internal.assemble.Measure;
import io.rankgrove.model.internal.read.ResolvedRank;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.model.internal.tree.Cells;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the threads by which the ranks of a sampled job are judged. Sampling sees every thread, but
 * loader workers and idle helpers hold nobody up: ranks wait for each other's main thread.
 */
final class MainThreads {
  private final CallTree tree;
  private final WaitingCalls calls;
  private final BitSet reached = new BitSet();

  /** Exclusive values at ascending tree ids. */
  record Values(int[] nodes, double[] values) {}

  MainThreads(CallTree tree, WaitingCalls calls) {
    this.tree = tree;
    this.calls = calls;
  }

  /** What thread 0 has below {@code program}. Null if the rank is to be judged by all threads. */
  @Nullable Values read(ResolvedRank rank, Measure exclusive) {
    Cells cells = exclusive.ofThread(rank.threads().getOrDefault(0, Map.of()));
    if (!calls.isSampled() || cells == null) {
      return null;
    }
    BitSet inProgram = calls.inProgram();
    int[] nodes = cells.nodes();
    double[] values = exclusive.inUnit(cells);
    int[] kept = IntStream.range(0, nodes.length).filter(i -> inProgram.get(nodes[i])).toArray();
    for (int i : kept) {
      for (int at = nodes[i]; at >= 0 && !reached.get(at); at = tree.parent(at)) {
        reached.set(at);
      }
    }
    return kept.length == 0
        ? null
        : new Values(
            Arrays.stream(kept).map(i -> nodes[i]).toArray(),
            Arrays.stream(kept).mapToDouble(i -> values[i]).toArray());
  }

  /** Whether any rank was judged by its main thread. */
  boolean areKnown() {
    return !reached.isEmpty();
  }

  /** Whether only other threads ran a node. */
  boolean isBackground(int node) {
    return areKnown() && !reached.get(node);
  }
}
