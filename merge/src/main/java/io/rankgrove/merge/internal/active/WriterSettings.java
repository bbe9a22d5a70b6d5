package io.rankgrove.merge.internal.active;

import io.rankgrove.model.Limits;
import java.util.concurrent.atomic.LongAdder;

/**
 * How a partition's jobs are merged.
 *
 * @param log tells the fragments topic from an earlier one of its name, whose offsets were others
 * @param checkpoints counts each time that a thread's sums are written to the store
 */
public record WriterSettings(
    Limits limits, boolean keepsHistory, MergeMemory memory, String log, LongAdder checkpoints) {}
