package io.rankgrove.client.internal;

import io.rankgrove.client.UnreachableException;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.schemas.internal.InputRecords;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Makes Kafka clients: our defaults, then the user's properties, then what must not change. */
public final class KafkaClients {
  /** How long a broker has to answer before a command calls it unreachable. */
  public static final Duration PATIENCE = Duration.ofSeconds(8);

  /**
   * The embedded broker syncs its disk for each batch, which costs more than merging a fragment.
   */
  private static final int GATHER_MS = 50;

  private static final int PROMPT_MS = 5;

  /** What a consumer fetches of one partition at a time. */
  private static final int BATCH_BYTES = 1 << 20;

  private KafkaClients() {}

  /** For the flushes of running jobs, which it gathers into batches. */
  public static Producer<byte[], byte[]> producer(KafkaSettings kafka) {
    return producer(kafka, GATHER_MS);
  }

  /** For records whose outcome somebody waits for. */
  static Producer<byte[], byte[]> promptProducer(KafkaSettings kafka) {
    return producer(kafka, PROMPT_MS);
  }

  private static Producer<byte[], byte[]> producer(KafkaSettings kafka, int lingerMs) {
    Map<String, Object> properties =
        KafkaLogins.withGeneratedToken(kafka).propertiesFor("producer");
    properties.putIfAbsent(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
    properties.putIfAbsent(ProducerConfig.BATCH_SIZE_CONFIG, BATCH_BYTES);
    properties.putIfAbsent(ProducerConfig.LINGER_MS_CONFIG, lingerMs);
    properties.putIfAbsent(ProducerConfig.MAX_BLOCK_MS_CONFIG, 20_000);
    properties.putIfAbsent(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, 20_000);
    properties.putIfAbsent(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, 45_000);
    properties.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, InputRecords.MAX_BATCH_BYTES);
    properties.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true);
    properties.put(ProducerConfig.ACKS_CONFIG, "all");
    return create(
        kafka,
        () ->
            new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer()));
  }

  /** Completes when Kafka has the record, or fails with {@link UnreachableException}. */
  @SuppressWarnings("FutureReturnValueIgnored") // The callback gets the same result.
  public static CompletableFuture<Void> send(
      Producer<byte[], byte[]> producer,
      KafkaSettings kafka,
      ProducerRecord<byte[], byte[]> record) {
    CompletableFuture<Void> stored = new CompletableFuture<>();
    try {
      producer.send(
          record,
          (metadata, failure) -> {
            if (failure == null) {
              stored.complete(null);
            } else {
              stored.completeExceptionally(unreachable(kafka, failure));
            }
          });
    } catch (KafkaException | IllegalStateException e) {
      stored.completeExceptionally(unreachable(kafka, e));
    }
    return stored;
  }

  /** A consumer of a topic's committed records, from the beginning, that belongs to no group. */
  public static KafkaConsumer<byte[], byte[]> consumerOf(KafkaSettings kafka, String topic) {
    Map<String, Object> properties =
        KafkaLogins.withGeneratedToken(kafka).propertiesFor("consumer");
    properties.remove(ConsumerConfig.GROUP_ID_CONFIG);
    properties.remove(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG);
    properties.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    properties.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    properties.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    KafkaConsumer<byte[], byte[]> consumer =
        create(
            kafka,
            () ->
                new KafkaConsumer<>(
                    properties, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
    try {
      List<PartitionInfo> partitions = consumer.partitionsFor(topic, PATIENCE);
      if (partitions.isEmpty()) {
        throw new UnknownTopicOrPartitionException(topic);
      }
      consumer.assign(
          partitions.stream().map(p -> new TopicPartition(topic, p.partition())).toList());
      return consumer;
    } catch (KafkaException e) {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
      throw unreachable(kafka, e);
    }
  }

  public static UnreachableException unreachable(KafkaSettings kafka, Throwable cause) {
    String problem;
    if (cause instanceof org.apache.kafka.common.errors.TimeoutException) {
      problem =
          "does not answer; check the address, the token or Kafka settings, and that it is running (an embedded broker admits only its owner, or the full token)";
    } else if (cause instanceof AuthenticationException) {
      problem =
          "refused the login ("
              + cause.getMessage()
              + "); check the token or the Kafka settings (an embedded broker takes only the full token)";
    } else if (cause instanceof UnknownTopicOrPartitionException) {
      problem =
          "has no topic "
              + kafka.topics().fragments()
              + "; start 'rankgrove serve --bootstrap "
              + kafka.bootstrap()
              + "', which creates the topics, or check --topic-prefix";
    } else {
      problem = "refused: " + cause.getMessage();
    }
    return new UnreachableException("Kafka at " + kafka.bootstrap() + " " + problem, cause);
  }

  private static <C> C create(KafkaSettings kafka, Supplier<C> client) {
    try {
      return client.get();
    } catch (KafkaException e) {
      throw kafka.refusedBy(e);
    }
  }
}
