package io.rankgrove.merge.internal.topology;

import io.rankgrove.model.Limits;
import io.rankgrove.model.internal.merge.Backlog;
import io.rankgrove.schemas.Topics;
import java.time.Duration;
import java.util.function.Supplier;

/** What the topology needs from the merger that runs it. */
public record TopologySettings(
    Topics topics,
    Limits limits,
    Duration stallAfter,
    Supplier<Backlog> backlog,
    boolean keepsHistory,
    OwnedPartitions partitions,
    MergeListener listener,
    Runnable onDeletion) {}
