package io.rankgrove.client.internal;

import io.rankgrove.client.UnreachableException;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.schemas.internal.InputRecords;
import java.time.Duration;
import org.apache.kafka.clients.producer.Producer;

/** Sends records to the merger and learns what became of them. Thread-safe. */
public final class Courier implements AutoCloseable {
  private final KafkaSettings kafka;
  private final Receipts receipts;
  private final Producer<byte[], byte[]> producer;

  private Courier(KafkaSettings kafka) {
    this.kafka = kafka;
    receipts = new Receipts(kafka);
    producer = KafkaClients.producer(kafka);
  }

  /** Throws {@link UnreachableException} if the brokers do not answer or lack the topics. */
  public static Courier connect(String bootstrap) {
    return connect(KafkaSettings.of(bootstrap));
  }

  public static Courier connect(KafkaSettings kafka) {
    return new Courier(kafka);
  }

  /** A delivery whose records the merger answers. */
  public Delivery open() {
    return new Delivery(producer, kafka, receipts.open());
  }

  /** A delivery for a sender that waits only until Kafka has its records. */
  public Delivery openWithoutReceipts() {
    return new Delivery(producer, kafka, null);
  }

  /** Whether every partition applied the deletion in time. If not, it is stored and will be. */
  public boolean deleteJob(String job, Duration timeout) {
    try (Delivery delivery = open()) {
      delivery.send(InputRecords.deletion(job));
      return delivery.awaitMerged(timeout).pending() == 0;
    }
  }

  @Override
  public void close() {
    producer.close(Duration.ofSeconds(2));
    receipts.close();
  }
}
