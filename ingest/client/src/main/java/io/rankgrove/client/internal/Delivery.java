package io.rankgrove.client.internal;

import static java.util.Objects.requireNonNull;

import io.rankgrove.client.UnreachableException;
import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.schemas.internal.Receipt;
import io.rankgrove.schemas.internal.RecordAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Records that are sent together and waited for together. Used by one thread. */
public final class Delivery implements AutoCloseable {
  private final Producer<byte[], byte[]> producer;
  private final KafkaSettings kafka;
  private final Receipts.@Nullable Inbox inbox;
  private final Deque<CompletableFuture<Void>> unacknowledged = new ArrayDeque<>();
  private int sent;

  Delivery(Producer<byte[], byte[]> producer, KafkaSettings kafka, Receipts.@Nullable Inbox inbox) {
    this.producer = producer;
    this.kafka = kafka;
    this.inbox = inbox;
  }

  /**
   * Sends a fragment to its rank's partition, or a deletion or revision to every partition.
   *
   * @throws UnreachableException if an earlier record has failed
   */
  public void send(byte[] record) {
    InputRecords.checkSize(record);
    RecordAddress address;
    try {
      address = RecordAddress.of(record);
    } catch (InvalidFragmentException e) {
      // The merger rejects it, so that it is counted and kept like any other bad record.
      send(null, null, record);
      return;
    }
    if (!address.isForEveryPartition()) {
      send(null, address.key(), record);
    } else {
      for (int partition = partitionCount() - 1; partition >= 0; partition--) {
        send(partition, null, record);
      }
    }
  }

  /** Completes when Kafka has every record, or fails with {@link UnreachableException}. */
  public CompletableFuture<Void> stored() {
    return CompletableFuture.allOf(unacknowledged.toArray(CompletableFuture<?>[]::new));
  }

  /** Completes when Kafka has every record, and they are merged or the timeout has passed. */
  public CompletableFuture<DeliveryReport> merged(Duration timeout) {
    Receipts.Inbox receipts = requireNonNull(inbox, "opened without receipts");
    int expected = sent;
    return stored().thenCompose(unused -> receipts.report(expected, timeout));
  }

  /** Waits for {@link #merged}. Throws {@link UnreachableException} if a record is not stored. */
  public DeliveryReport awaitMerged(Duration timeout) {
    return join(merged(timeout));
  }

  @Override
  public void close() {
    if (inbox != null) {
      inbox.close();
    }
  }

  private void send(@Nullable Integer partition, byte @Nullable [] key, byte[] record) {
    while (!unacknowledged.isEmpty() && unacknowledged.getFirst().isDone()) {
      join(unacknowledged.getFirst());
      unacknowledged.removeFirst();
    }
    var message = new ProducerRecord<>(kafka.topics().fragments(), partition, key, record);
    if (inbox != null) {
      message.headers().add(Receipt.HEADER, inbox.id());
    }
    unacknowledged.add(KafkaClients.send(producer, kafka, message));
    sent++;
  }

  private static <T> T join(CompletableFuture<T> outcome) {
    try {
      return outcome.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof UnreachableException cause ? cause : e;
    }
  }

  private int partitionCount() {
    try {
      return producer.partitionsFor(kafka.topics().fragments()).size();
    } catch (KafkaException e) {
      throw KafkaClients.unreachable(kafka, e);
    }
  }
}
