package io.rankgrove.model.ranks;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.internal.tree.CallTree;
import java.util.Arrays;
import java.util.BitSet;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Adds up each rank's work and waiting, and remembers the rank that works longest. */
final class WorkTotals {
  private final CallTree tree;
  private final WaitingCalls waiting;
  private final NodeTotals ofMainThreads = new NodeTotals();
  private int mainThreads;
  private int ranks;
  private double allWork;
  private double allWaiting;
  private @Nullable Load slowest;

  private record Load(int rank, double work, double waiting, int[] nodes, double[] values) {}

  WorkTotals(CallTree tree, WaitingCalls waiting) {
    this.tree = tree;
    this.waiting = waiting;
  }

  /** Takes a rank of a sampled job. */
  void addMainThread(int rank, MainThreads.Values main) {
    add(rank, main.nodes(), main.values());
    ofMainThreads.add(main.nodes(), main.values());
    mainThreads++;
  }

  /** Takes a rank's exclusive values. */
  void add(int rank, int[] nodes, double[] values) {
    BitSet waits = waiting.forRanks();
    double work = 0;
    double waited = 0;
    for (int i = 0; i < nodes.length; i++) {
      double value = Double.isNaN(values[i]) ? 0 : values[i];
      if (waits.get(nodes[i])) {
        waited += value;
      } else {
        work += value;
      }
    }
    ranks++;
    allWork += work;
    allWaiting += waited;
    if (slowest == null || work > slowest.work || (work == slowest.work && rank < slowest.rank)) {
      slowest = new Load(rank, work, waited, nodes, values);
    }
  }

  /** Null if no rank was added. */
  @Nullable Balance balance(JobStatus status, NodeTotals exclusive, int[] graphIds) {
    Load slow = slowest;
    if (slow == null) {
      return null;
    }
    // Below this, an excess is only the rounding of the mean.
    double least = 1e-9 * Math.abs(slow.work);
    int excess =
        mainThreads > 0
            ? ExcessFunction.find(tree, excessOverMainThreads(slow, graphIds.length), least)
            : largestExcess(slow, exclusive, least);
    OptionalInt excessNode = excess < 0 ? OptionalInt.empty() : OptionalInt.of(graphIds[excess]);
    String host =
        status.ranks().stream()
            .filter(r -> r.rank() == slow.rank)
            .map(RankStatus::host)
            .findAny()
            .orElse("");
    return new Balance(
        slow.rank, host, slow.work, slow.waiting, allWork / ranks, allWaiting / ranks, excessNode);
  }

  /** Negative if there is none. */
  private int largestExcess(Load slow, NodeTotals exclusive, double least) {
    int found = -1;
    double largest = least;
    for (int i = 0; i < slow.nodes.length; i++) {
      int node = slow.nodes[i];
      double excess = slow.values[i] - exclusive.sum(node) / ranks;
      if (excess > largest && !waiting.forRanks().get(node)) {
        largest = excess;
        found = node;
      }
    }
    return found;
  }

  private double[] excessOverMainThreads(Load slow, int nodeCount) {
    double[] excess = new double[nodeCount];
    Arrays.setAll(excess, node -> -ofMainThreads.sum(node) / mainThreads);
    for (int i = 0; i < slow.nodes.length; i++) {
      excess[slow.nodes[i]] += Double.isNaN(slow.values[i]) ? 0 : slow.values[i];
    }
    waiting.forRanks().stream().filter(node -> node < nodeCount).forEach(node -> excess[node] = 0);
    return excess;
  }
}
