package io.rankgrove.merge.internal.active;

import io.rankgrove.model.Limits;
import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;

/**
 * How a partition's jobs are merged.
 *
 * @param log tells the fragments topic from an earlier one of its name, whose offsets were others
 * @param checkpoints counts each time that a thread's sums are written to the store
 */
public record WriterSettings(
    Limits limits,
    boolean keepsHistory,
    Duration checkpointWithin,
    MergeMemory memory,
    String log,
    LongAdder checkpoints) {
  /** Bounds what the fragments topic must keep, and so the replay of a job that sends seldom. */
  public static final Duration CHECKPOINT_WITHIN = Duration.ofSeconds(60);
}
