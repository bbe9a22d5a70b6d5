package io.rankgrove.merge.internal.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.merge.internal.rocksdb.CheckedStore;
import io.rankgrove.merge.internal.topology.RecordForwarder.Sink;
import io.rankgrove.schemas.Topics;
import io.rankgrove.schemas.internal.Chunk;
import io.rankgrove.schemas.internal.FragmentDecoder;
import io.rankgrove.schemas.internal.Receipt;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntBiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.apache.kafka.streams.processor.TimestampExtractor;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;

/**
 * The two stages. Each partition of the first holds some ranks of every job; the second holds whole
 * jobs, as statistics across ranks.
 *
 * <pre>
 * fragments ─▶ merge [jobs] ─▶ partials ─▶ publish [trees] ─▶ merged
 *     ▲          │  └─▶ rejected, receipts      └─▶ paths, alerts, receipts of deletions
 *     └──────────┘ those in the wrong partition, and edits
 * </pre>
 */
public final class MergeTopology {
  public static final String JOBS = "jobs";
  public static final String TREES = "trees";

  /** How long a segment of a compacted topic stays open. */
  public static final Duration COMPACTED_SEGMENT = Duration.ofSeconds(30);

  private static final String MERGE = "merge";
  private static final String PUBLISH = "publish";

  private MergeTopology() {}

  public static String partialsTopic(Topics topics) {
    return topics.prefix() + ".partials";
  }

  /** Keys and values are plain bytes throughout, which the default serdes must say. */
  public static Topology build(TopologySettings settings, Map<String, String> changelogConfig) {
    Topics topics = settings.topics();
    Partitioner byJob =
        new Partitioner(
            (key, count) -> partitionOf(Chunk.Key.decode(key).job().getBytes(UTF_8), count));
    // Not by the topic's present count: the tasks go by the one that they started with.
    Partitioner byKey =
        new Partitioner((key, count) -> partitionOf(key, settings.partitions().count()));
    @SuppressWarnings("removal") // It is still the one method that has to be given.
    StreamPartitioner<byte[], byte[]> toAll =
        (topic, key, value, count) ->
            Optional.of(
                IntStream.range(0, settings.partitions().count())
                    .boxed()
                    .collect(Collectors.toSet()));
    TimestampExtractor arrival = (record, streamTime) -> Math.max(0, record.timestamp());
    FragmentDecoder decoder = new FragmentDecoder(settings.limits());
    Topology topology =
        new Topology()
            .addSource(arrival, "fragments", topics.fragments())
            .addProcessor(MERGE, () -> new MergeProcessor(settings, decoder), "fragments")
            .addStateStore(CommitHookStore.builder(store(JOBS, changelogConfig)), MERGE)
            .addSink(Sink.FRAGMENTS.name(), topics.fragments(), byKey, MERGE)
            .addSink(Sink.EVERY_PARTITION.name(), topics.fragments(), toAll, MERGE)
            .addSink(Sink.REJECTED.name(), topics.rejected(), MERGE)
            .addSink(Sink.RECEIPTS.name(), Receipt.topic(topics), MERGE)
            .addSink(Sink.PARTIALS.name(), partialsTopic(topics), byJob, MERGE)
            .addSource(arrival, "partials", partialsTopic(topics))
            .addProcessor(PUBLISH, () -> new PublishProcessor(settings), "partials")
            .addStateStore(CommitHookStore.builder(store(TREES, changelogConfig)), PUBLISH)
            .addSink(Sink.MERGED.name(), topics.merged(), byJob, PUBLISH)
            .addSink(Sink.ALERTS.name(), topics.alerts(), PUBLISH)
            .addSink(Sink.DELETION_RECEIPTS.name(), Receipt.topic(topics), PUBLISH);
    return settings.pathsTopicId().isEmpty()
        ? topology
        : topology.addSink(Sink.PATHS.name(), topics.paths(), PUBLISH);
  }

  /** Where Kafka's Java producer puts a key. */
  static int partitionOf(byte[] key, int partitions) {
    return Utils.toPositive(Utils.murmur2(key)) % partitions;
  }

  private record Partitioner(ToIntBiFunction<byte[], Integer> ofKeyAndCount)
      implements StreamPartitioner<byte[], byte[]> {
    @Override
    @SuppressWarnings("removal") // It is still the one method that has to be given.
    public Optional<Set<Integer>> partitions(String topic, byte[] key, byte[] value, int count) {
      return Optional.of(Set.of(ofKeyAndCount.applyAsInt(key, count)));
    }
  }

  private static StoreBuilder<KeyValueStore<Bytes, byte[]>> store(
      String name, Map<String, String> changelogConfig) {
    return Stores.keyValueStoreBuilder(
            CheckedStore.supplier(name), Serdes.Bytes(), Serdes.ByteArray())
        .withLoggingEnabled(changelogConfig);
  }
}
