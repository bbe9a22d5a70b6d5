package io.rankgrove.client;

import io.rankgrove.client.internal.KafkaClients;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.schemas.internal.RecordKeys;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Sends fragments to Kafka with an idempotent producer, splitting large trees into parts.
 * Thread-safe. Sending a fragment again after a failure is safe, because the merger drops repeats.
 */
public final class Publisher implements FragmentSink {
  private static final Duration CLOSE_WITHIN = Duration.ofSeconds(30);

  private final KafkaSettings kafka;
  private final Producer<byte[], byte[]> producer;

  private Publisher(KafkaSettings kafka) {
    this.kafka = kafka;
    producer = KafkaClients.producer(kafka);
  }

  /** A publisher to brokers given as {@code HOST:PORT}. They need not be up yet. */
  public static Publisher connect(String bootstrap) {
    return connect(KafkaSettings.of(bootstrap));
  }

  public static Publisher connect(KafkaSettings kafka) {
    return new Publisher(kafka);
  }

  /**
   * Starts to send, waiting only while Kafka's buffer is full or the topic is not yet known.
   *
   * @return completes when Kafka has every part, or fails with {@link UnreachableException}, or
   *     with {@link InvalidFragmentException} if the tree cannot be split small enough
   */
  @Override
  public CompletableFuture<Void> send(Fragment fragment) {
    return sendAll(RecordKeys.of(fragment.job(), fragment.rank()), () -> InputRecords.of(fragment));
  }

  @Override
  public CompletableFuture<Void> send(TimeRanges ranges) {
    return sendAll(RecordKeys.of(ranges.job(), ranges.rank()), () -> InputRecords.of(ranges));
  }

  private CompletableFuture<Void> sendAll(byte[] key, Supplier<List<byte[]>> records) {
    List<CompletableFuture<Void>> parts = new ArrayList<>();
    try {
      for (byte[] record : records.get()) {
        CompletableFuture<Void> part = send(key, record);
        if (part.isCompletedExceptionally()) {
          return part;
        }
        parts.add(part);
      }
    } catch (InvalidFragmentException e) {
      return CompletableFuture.failedFuture(e);
    }
    return CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new));
  }

  /** Waits up to 30 seconds for what is still on its way. */
  @Override
  public void close() {
    producer.close(CLOSE_WITHIN);
  }

  /** A publisher to the same brokers. */
  Publisher another() {
    return new Publisher(kafka);
  }

  private CompletableFuture<Void> send(byte[] key, byte[] record) {
    return KafkaClients.send(
        producer, kafka, new ProducerRecord<>(kafka.topics().fragments(), key, record));
  }
}
