package io.rankgrove.model.internal.merge;

import io.rankgrove.model.Counters;
import io.rankgrove.model.Outcome;

/**
 * A job's counters in one partition.
 *
 * @param updatedMs when the latest applied fragment arrived; before any, the first record
 */
public record PartitionCounters(Counters counters, long updatedMs) {
  public static final PartitionCounters EMPTY = new PartitionCounters(Counters.ZERO, 0);

  public PartitionCounters with(Counters changed, long arrivalMs) {
    return new PartitionCounters(changed, arrivalMs);
  }

  PartitionCounters plus(Outcome outcome, long arrivalMs) {
    boolean counts = outcome == Outcome.APPLIED || counters.received() == 0;
    return new PartitionCounters(counters.plus(outcome), counts ? arrivalMs : updatedMs);
  }
}
