package io.rankgrove.merge.internal.topology;

import io.rankgrove.merge.internal.active.WriterSettings;
import io.rankgrove.model.Limits;
import io.rankgrove.model.internal.merge.Backlog;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.schemas.Topics;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.Supplier;

/**
 * What the topology needs from the merger that runs it.
 *
 * @param pathsTopicId empty unless paths are published
 */
public record TopologySettings(
    KafkaSettings kafka,
    WriterSettings writing,
    Duration stallAfter,
    OptionalLong pathsTopicId,
    Supplier<Backlog> backlog,
    OwnedPartitions partitions,
    JobFailures failures,
    MergeListener listener,
    JobWatcher watcher,
    Runnable onDeletion) {
  Topics topics() {
    return kafka.topics();
  }

  Limits limits() {
    return writing.limits();
  }
}
