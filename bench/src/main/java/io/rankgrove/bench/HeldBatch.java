package io.rankgrove.bench;

import io.rankgrove.client.internal.KafkaClients;
import io.rankgrove.client.internal.KafkaLogins;
import io.rankgrove.merge.internal.Merger;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.schemas.internal.RecordKeys;
import io.rankgrove.views.option.Durations;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * Fragments that wait in Kafka in an open transaction. The merger reads only what is committed, so
 * it starts on them at a known moment, with the cost of making and sending them already paid.
 */
final class HeldBatch implements AutoCloseable {
  static final Duration PUBLISHED_WITHIN = Duration.ofMillis(2_500);

  private static final int TRANSACTION_MS = 600_000;
  private static final Duration TIMEOUT = Duration.ofMinutes(5);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(200);

  private final KafkaSettings kafka;
  private final Producer<byte[], byte[]> producer;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private Map<TopicPartition, Long> starts = Map.of();
  private long records;
  private long fragments;
  private int parts;
  private long bytes;

  HeldBatch(KafkaSettings kafka) {
    this.kafka = kafka;
    producer =
        KafkaClients.producer(
            kafka.withProperties(
                Map.of(
                    "transactional.id", "bench", "transaction.timeout.ms", "" + TRANSACTION_MS)));
    producer.initTransactions();
    // With the merger's socket buffer, so that the baseline gains from it too.
    consumer =
        new KafkaConsumer<>(
            KafkaLogins.withGeneratedToken(kafka)
                .withProperties(Map.of("receive.buffer.bytes", "-1"))
                .propertiesFor("consumer"),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer());
    consumer.assign(
        consumer.partitionsFor(kafka.topics().fragments()).stream()
            .map(info -> new TopicPartition(info.topic(), info.partition()))
            .toList());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The commit fails if a send has.
  void fill(Workload workload, int rounds) {
    long recordsBefore = workload.records();
    starts = consumer.endOffsets(consumer.assignment());
    fragments = 0;
    parts = 0;
    bytes = 0;
    producer.beginTransaction();
    for (int round = 0; round < rounds; round++) {
      workload.nextRound(
          fragment -> {
            fragments++;
            byte[] key = RecordKeys.of(fragment.job(), fragment.rank());
            for (byte[] record : InputRecords.of(fragment)) {
              producer.send(new ProducerRecord<>(kafka.topics().fragments(), key, record));
              parts++;
              bytes += record.length;
            }
          });
    }
    producer.flush();
    records = workload.records() - recordsBefore;
  }

  /** Fetches the batch's bytes and does nothing with them. */
  void consume() {
    starts.forEach(consumer::seek);
    long bytesRead = 0;
    for (int read = 0; read < parts; ) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(KafkaClients.PATIENCE)) {
        read++;
        bytesRead += record.value().length;
      }
    }
    if (bytesRead != bytes) {
      throw new OperationFailedException(
          "the baseline read %s bytes, but %s were sent".formatted(bytesRead, bytes));
    }
  }

  /** Commits the batch, and measures until the merger has applied and published it. */
  MergeCost mergeOn(Merger merger) throws InterruptedException {
    AtomicLong checkpointsBefore = new AtomicLong();
    Cost cost =
        Cost.of(
            () -> {
              checkpointsBefore.set(merger.checkpoints());
              producer.commitTransaction();
              awaitMerged(merger);
            },
            PUBLISHED_WITHIN);
    return new MergeCost(cost, records, fragments, merger.checkpoints() - checkpointsBefore.get());
  }

  private static void awaitMerged(Merger merger) throws InterruptedException {
    long deadlineNs = System.nanoTime() + TIMEOUT.toNanos();
    // Seldom, because asking is work for the broker too.
    while (!merger.awaitCaughtUp(Duration.ZERO)) {
      if (System.nanoTime() - deadlineNs > 0) {
        throw new OperationFailedException(
            "the merger did not finish in " + Durations.describe(TIMEOUT));
      }
      Thread.sleep(POLL_INTERVAL.toMillis());
    }
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
