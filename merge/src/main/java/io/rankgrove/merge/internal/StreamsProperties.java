package io.rankgrove.merge.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rankgrove.merge.internal.rocksdb.RocksDbTuning;
import io.rankgrove.schemas.Topics;
import io.rankgrove.schemas.internal.InputRecords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Properties;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsConfig;

/** The Kafka Streams configuration: our tuning, then the user's properties, then the guarantees. */
final class StreamsProperties {
  /** After this long without a heartbeat, an instance loses its partitions to the others. */
  private static final Duration SESSION_TIMEOUT = Duration.ofSeconds(8);

  /** The store of a partition that has left must be gone before it can have missed deletions. */
  private static final Duration KEEP_UNUSED_STORES = Duration.ofMinutes(10);

  private StreamsProperties() {}

  static String applicationId(Topics topics) {
    return topics.prefix();
  }

  static Properties of(MergerSettings settings, Path stateDirectory) throws IOException {
    Properties all = new Properties();
    tune(all, settings, stateDirectory);
    all.putAll(settings.kafka().properties());

    all.put(StreamsConfig.APPLICATION_ID_CONFIG, applicationId(settings.kafka().topics()));
    all.put(StreamsConfig.STATE_DIR_CONFIG, stateDirectory.toString());
    all.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
    all.put("enable.transactional.statestores", "true");

    all.put(StreamsConfig.DEFAULT_KEY_SERDE_CLASS_CONFIG, Serdes.ByteArraySerde.class);
    all.put(StreamsConfig.DEFAULT_VALUE_SERDE_CLASS_CONFIG, Serdes.ByteArraySerde.class);
    all.put(
        StreamsConfig.producerPrefix(ProducerConfig.MAX_REQUEST_SIZE_CONFIG),
        InputRecords.MAX_BATCH_BYTES);
    all.put(StreamsConfig.consumerPrefix(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG), "earliest");
    all.put(StreamsConfig.APPLICATION_SERVER_CONFIG, settings.peers().ownAddress());
    all.put(StreamsConfig.STATE_CLEANUP_DELAY_MS_CONFIG, KEEP_UNUSED_STORES.toMillis());
    all.put(StreamsConfig.GROUP_PROTOCOL_CONFIG, "classic");
    all.put(
        StreamsConfig.CLIENT_ID_CONFIG,
        all.get(StreamsConfig.CLIENT_ID_CONFIG) + GroupMembership.optionsTag(settings));
    return all;
  }

  /** The one in force, which the user may have set under any of several prefixes. */
  static Duration sessionTimeout(StreamsConfig config) {
    return Duration.ofMillis(
        Long.parseLong(ofConsumers(config, ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG)));
  }

  /** Each thread's consumer has this id, followed by a dash and a number. */
  static String instanceId(StreamsConfig config) {
    return ofConsumers(config, ConsumerConfig.GROUP_INSTANCE_ID_CONFIG).replaceFirst("-0$", "");
  }

  private static String ofConsumers(StreamsConfig config, String name) {
    return String.valueOf(config.getMainConsumerConfigs("", "", 0).get(name));
  }

  private static void tune(Properties all, MergerSettings settings, Path stateDirectory)
      throws IOException {
    // Without a fixed identity, a restart waits for the old member's session to end.
    String instance = storedInstanceId(stateDirectory);
    all.put(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG, instance);
    all.put(
        StreamsConfig.CLIENT_ID_CONFIG, applicationId(settings.kafka().topics()) + '-' + instance);
    all.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, (int) SESSION_TIMEOUT.toMillis());
    all.put(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 1_000);
    // This is for what timers write. The tasks ask for a commit sooner after any record or output.
    all.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 3_000);
    // A commit that is due waits for the poll to return.
    all.put(StreamsConfig.POLL_MS_CONFIG, 20);
    all.put(
        StreamsConfig.NUM_STREAM_THREADS_CONFIG,
        Math.max(
            1, Math.min(settings.partitions(), Runtime.getRuntime().availableProcessors() / 4)));
    all.put(StreamsConfig.NUM_STANDBY_REPLICAS_CONFIG, settings.standbyReplicas());
    // The default of ten minutes would leave a new instance idle that long after its warm-up.
    all.put(StreamsConfig.PROBING_REBALANCE_INTERVAL_MS_CONFIG, 60_000);
    all.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, RocksDbTuning.class);
    all.put(RocksDbTuning.MEMORY_BYTES, settings.storeMemoryBytes());
    all.put(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, 0);
    // No task joins partitions, so none need wait for another.
    all.put(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, StreamsConfig.MAX_TASK_IDLE_MS_DISABLED);
    all.put("statestore.uncommitted.max.bytes", 32L << 20);
    all.put(StreamsConfig.ENABLE_METRICS_PUSH_CONFIG, false);
    // Records are large, and a poll holds them all, decompressed.
    all.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 16);
    // A fetch costs as much as merging a large fragment, so a steady trickle is fetched in batches.
    all.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.FETCH_MIN_BYTES_CONFIG), 1 << 20);
    all.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG), 50);
    // The kernel autotunes socket buffers, while Kafka's defaults are less than one fragment.
    all.put(ConsumerConfig.RECEIVE_BUFFER_CONFIG, -1);
    all.put(ProducerConfig.SEND_BUFFER_CONFIG, -1);
    // The embedded broker syncs once for each batch.
    all.put(ProducerConfig.BATCH_SIZE_CONFIG, 2 << 20);
    // A commit sends what is left, and nothing is visible before it.
    all.put(StreamsConfig.producerPrefix(ProducerConfig.LINGER_MS_CONFIG), 1_000);
    // A killed instance's open transaction holds up every reader of the outputs for this long.
    all.put(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, 20_000);
  }

  private static String storedInstanceId(Path stateDirectory) throws IOException {
    Path file = Files.createDirectories(stateDirectory).resolve("instance-id");
    if (!Files.exists(file)
        || !Files.readString(file, ISO_8859_1).strip().matches("[0-9a-f-]{36}")) {
      Files.writeString(file, UUID.randomUUID().toString());
    }
    return Files.readString(file).strip();
  }
}
