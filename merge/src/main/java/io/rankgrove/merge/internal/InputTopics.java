package io.rankgrove.merge.internal;

import io.rankgrove.merge.internal.topology.MergeTopology;
import io.rankgrove.schemas.Topics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DeleteRecordsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;

/** The topics that the topology reads, and how far it has committed in them. */
final class InputTopics {
  private static final int TIMEOUT_MS = 5_000;

  private final Admin admin;
  private final String group;
  private final List<TopicPartition> fragments;
  private final TopicPartition firstPartials;

  InputTopics(Admin admin, Topics topics, int partitions) {
    this.admin = admin;
    group = StreamsProperties.applicationId(topics);
    firstPartials = new TopicPartition(MergeTopology.partialsTopic(topics), 0);
    fragments =
        IntStream.range(0, partitions)
            .mapToObj(p -> new TopicPartition(topics.fragments(), p))
            .toList();
  }

  int partitionCount() {
    return fragments.size();
  }

  /** The end of each partition of the fragments topic. */
  Map<TopicPartition, Long> ends() throws InterruptedException, ExecutionException {
    return offsets(OffsetSpec.latest());
  }

  /** Each partition's first offset that no instance has merged yet. */
  Map<TopicPartition, Long> merged() throws InterruptedException, ExecutionException {
    Map<TopicPartition, Long> merged = offsets(OffsetSpec.earliest());
    committed().forEach((partition, offset) -> merged.merge(partition, offset, Math::max));
    return merged;
  }

  static long countBetween(Map<TopicPartition, Long> merged, Map<TopicPartition, Long> ends) {
    return ends.entrySet().stream()
        .mapToLong(end -> Math.max(0, end.getValue() - merged.getOrDefault(end.getKey(), 0L)))
        .sum();
  }

  /** Fails if {@link #trim} is not allowed, without which the topics would grow for ever. */
  void tryTrimmingNothing() throws InterruptedException, ExecutionException {
    RecordsToDelete nothing = RecordsToDelete.beforeOffset(0);
    admin.deleteRecords(Map.of(fragments.get(0), nothing, firstPartials, nothing)).all().get();
  }

  /**
   * Deletes the records whose effects are in the stores.
   *
   * @param neededFrom by partition of the fragments topic; the others are left alone
   */
  void trim(Map<Integer, Long> neededFrom) throws InterruptedException, ExecutionException {
    Map<TopicPartition, RecordsToDelete> done = new HashMap<>();
    committed()
        .forEach(
            (partition, offset) -> {
              long needed =
                  fragments.contains(partition)
                      ? neededFrom.getOrDefault(partition.partition(), 0L)
                      : offset;
              done.put(partition, RecordsToDelete.beforeOffset(Math.min(offset, needed)));
            });
    admin.deleteRecords(done, new DeleteRecordsOptions().timeoutMs(TIMEOUT_MS)).all().get();
  }

  private Map<TopicPartition, Long> committed() throws InterruptedException, ExecutionException {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    admin
        .listConsumerGroupOffsets(
            group, new ListConsumerGroupOffsetsOptions().timeoutMs(TIMEOUT_MS))
        .partitionsToOffsetAndMetadata()
        .get()
        .forEach(
            (partition, committed) -> {
              if (committed != null) {
                offsets.put(partition, committed.offset());
              }
            });
    return offsets;
  }

  private Map<TopicPartition, Long> offsets(OffsetSpec which)
      throws InterruptedException, ExecutionException {
    Map<TopicPartition, OffsetSpec> wanted =
        fragments.stream().collect(Collectors.toMap(p -> p, p -> which));
    Map<TopicPartition, Long> offsets = new HashMap<>();
    admin
        .listOffsets(wanted, new ListOffsetsOptions().timeoutMs(TIMEOUT_MS))
        .all()
        .get()
        .forEach((partition, info) -> offsets.put(partition, info.offset()));
    return offsets;
  }
}
