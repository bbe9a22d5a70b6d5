package io.rankgrove.model.ranks;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.RankStatus;
import java.util.BitSet;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Adds up each rank's work and waiting, and remembers the rank that works longest. */
final class WorkTotals {
  private final WaitingCalls waiting;
  private int ranks;
  private double allWork;
  private double allWaiting;
  private @Nullable Load slowest;

  private record Load(int rank, double work, double waiting, int[] nodes, double[] values) {}

  WorkTotals(WaitingCalls waiting) {
    this.waiting = waiting;
  }

  /** Takes a rank's exclusive values. */
  void add(int rank, int[] nodes, double[] values) {
    BitSet waits = waiting.nodes();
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
    OptionalInt excessNode = OptionalInt.empty();
    // Below this, an excess is only the rounding of the mean.
    double largest = 1e-9 * Math.abs(slow.work);
    for (int i = 0; i < slow.nodes.length; i++) {
      int node = slow.nodes[i];
      double excess = slow.values[i] - exclusive.sum(node) / ranks;
      if (excess > largest && !waiting.nodes().get(node)) {
        largest = excess;
        excessNode = OptionalInt.of(graphIds[node]);
      }
    }
    String host =
        status.ranks().stream()
            .filter(r -> r.rank() == slow.rank)
            .map(RankStatus::host)
            .findAny()
            .orElse("");
    return new Balance(
        slow.rank, host, slow.work, slow.waiting, allWork / ranks, allWaiting / ranks, excessNode);
  }
}
