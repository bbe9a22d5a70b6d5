package io.rankgrove.client.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.schemas.Rejection;
import io.rankgrove.schemas.internal.Receipt;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.WakeupException;

/** Reads the merger's receipts on a thread of its own and hands each to the delivery that waits. */
final class Receipts implements AutoCloseable {
  private static final Duration RETRY_AFTER = Duration.ofSeconds(1);

  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Map<String, Inbox> inboxes = new ConcurrentHashMap<>();

  Receipts(KafkaSettings kafka) {
    consumer = KafkaClients.consumerOf(kafka, Receipt.topic(kafka.topics()));
    try {
      // Fixed before anything is sent, so that no receipt can pass unseen.
      consumer.endOffsets(consumer.assignment(), KafkaClients.PATIENCE).forEach(consumer::seek);
    } catch (KafkaException e) {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
      throw KafkaClients.unreachable(kafka, e);
    }
    Thread reader = new Thread(this::readUntilClosed, "rankgrove-receipts");
    reader.setDaemon(true);
    reader.start();
  }

  Inbox open() {
    Inbox inbox = new Inbox();
    inboxes.put(inbox.id, inbox);
    return inbox;
  }

  @Override
  public void close() {
    consumer.wakeup();
  }

  private void readUntilClosed() {
    while (true) {
      try {
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMinutes(1))) {
          Inbox inbox = inboxes.get(new String(record.key(), UTF_8));
          if (inbox != null) {
            inbox.add(Receipt.decode(record.value()));
          }
        }
      } catch (WakeupException closed) {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
        return;
      } catch (KafkaException e) {
        // Those who wait time out and say so; a server must outlive a spell of refusals.
        LockSupport.parkNanos(RETRY_AFTER.toNanos());
      }
    }
  }

  /** The receipts of one delivery. */
  final class Inbox {
    private final String id = UUID.randomUUID().toString();
    private final int[] counts = new int[Receipt.Kind.values().length];
    private final List<Rejection> rejections = new ArrayList<>();
    private final CompletableFuture<Boolean> complete = new CompletableFuture<>();
    private int received;
    private int expected = Integer.MAX_VALUE;

    byte[] id() {
      return id.getBytes(UTF_8);
    }

    synchronized CompletableFuture<DeliveryReport> report(int sent, Duration timeout) {
      expected = sent;
      completeIfAnswered();
      return complete
          .completeOnTimeout(false, timeout.toNanos(), TimeUnit.NANOSECONDS)
          .thenApply(inTime -> reportSoFar());
    }

    private synchronized DeliveryReport reportSoFar() {
      return new DeliveryReport(
          count(Receipt.Kind.APPLIED),
          count(Receipt.Kind.REPEATED),
          count(Receipt.Kind.REJECTED),
          expected - received,
          count(Receipt.Kind.REPLACED) > 0,
          count(Receipt.Kind.OUTDATED) > 0,
          List.copyOf(rejections));
    }

    void close() {
      inboxes.remove(id);
    }

    private synchronized void add(Receipt receipt) {
      received++;
      counts[receipt.kind().ordinal()]++;
      if (receipt.rejection() != null && rejections.size() < DeliveryReport.MAX_REJECTIONS) {
        rejections.add(receipt.rejection());
      }
      completeIfAnswered();
    }

    private void completeIfAnswered() {
      if (received >= expected) {
        complete.complete(true);
      }
    }

    private int count(Receipt.Kind kind) {
      return counts[kind.ordinal()];
    }
  }
}
