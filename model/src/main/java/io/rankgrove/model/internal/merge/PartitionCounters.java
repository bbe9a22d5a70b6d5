package io.rankgrove.model.internal.merge;

import io.rankgrove.model.Counters;
import io.rankgrove.model.Outcome;

/**
 * A job's counters in one partition.
 *
 * @param startedMs the earliest start that a fragment gave, or arrival; 0 if there is none
 * @param updatedMs when the latest applied fragment arrived; before any, the first record
 */
public record PartitionCounters(Counters counters, long startedMs, long updatedMs) {
  public static final PartitionCounters EMPTY = new PartitionCounters(Counters.ZERO, 0, 0);

  public PartitionCounters with(Counters changed, long arrivalMs) {
    return new PartitionCounters(changed, startedMs, arrivalMs);
  }

  PartitionCounters plus(Outcome outcome, long arrivalMs) {
    boolean counts = outcome == Outcome.APPLIED || counters.received() == 0;
    return new PartitionCounters(
        counters.plus(outcome), earliest(startedMs, arrivalMs), counts ? arrivalMs : updatedMs);
  }

  PartitionCounters plus(PartitionCounters other) {
    return new PartitionCounters(
        counters.plus(other.counters),
        earliest(startedMs, other.startedMs),
        Math.max(updatedMs, other.updatedMs));
  }

  public PartitionCounters startedBy(long timeMs) {
    return new PartitionCounters(counters, earliest(startedMs, timeMs), updatedMs);
  }

  /** Of two times, either of which is 0 if unknown. */
  static long earliest(long aMs, long bMs) {
    return aMs == 0 || bMs == 0 ? Math.max(aMs, bMs) : Math.min(aMs, bMs);
  }
}
