package io.rankgrove.bench;

import io.rankgrove.bench.part.Figure;
import io.rankgrove.model.internal.base.OperationFailedException;

/** What some batches cost the merger, and what it did in that time. */
record MergeCost(Cost cost, long records, long fragments, long checkpoints) {
  static final MergeCost NONE = new MergeCost(Cost.NONE, 0, 0, 0);

  /** The merger writes a thread's sums to the store at least once in so many of its fragments. */
  static final int CHECKPOINT_ROUNDS = 16;

  MergeCost plus(MergeCost other) {
    return new MergeCost(
        cost.plus(other.cost),
        records + other.records,
        fragments + other.fragments,
        checkpoints + other.checkpoints);
  }

  double recordsPerCpuSecond() {
    return cost.perCpuSecond(records);
  }

  double fragmentsPerCpuSecond() {
    return cost.perCpuSecond(fragments);
  }

  boolean includesCheckpoints() {
    return checkpoints * CHECKPOINT_ROUNDS >= fragments;
  }

  /** Throws if the measured time has left out a part of the cost of durability. */
  Figure checkpointShare(String keyPrefix) {
    if (!includesCheckpoints()) {
      throw new OperationFailedException(
          "%s measured %s fragments but only %s checkpoints, which is less than one in %s"
              .formatted(keyPrefix, fragments, checkpoints, CHECKPOINT_ROUNDS));
    }
    return new Figure(
        keyPrefix + ".checkpointsPer16Fragments",
        "  checkpoints per 16 fragments",
        (double) checkpoints * CHECKPOINT_ROUNDS / fragments,
        "");
  }
}
