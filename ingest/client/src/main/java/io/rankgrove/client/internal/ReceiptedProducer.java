package io.rankgrove.client.internal;

import io.rankgrove.client.UnreachableException;
import io.rankgrove.schemas.KafkaSettings;
import java.time.Duration;
import org.apache.kafka.clients.producer.Producer;

/**
 * Sends records to the merger and learns what became of them. Deliveries with and without receipts
 * may overtake each other until they are stored. Thread-safe.
 */
public final class ReceiptedProducer implements AutoCloseable {
  private static final Duration CLOSE_WITHIN = Duration.ofSeconds(2);

  private final KafkaSettings kafka;
  private final Receipts receipts;
  private final Producer<byte[], byte[]> prompt;
  private final Producer<byte[], byte[]> gathering;

  private ReceiptedProducer(KafkaSettings kafka) {
    this.kafka = kafka;
    receipts = new Receipts(kafka);
    prompt = KafkaClients.promptProducer(kafka);
    gathering = KafkaClients.producer(kafka);
  }

  /** Throws {@link UnreachableException} if the brokers do not answer or lack the topics. */
  public static ReceiptedProducer connect(KafkaSettings kafka) {
    return new ReceiptedProducer(kafka);
  }

  /** A delivery whose records the merger answers. */
  public Delivery open() {
    return new Delivery(prompt, kafka, receipts.open());
  }

  /** A delivery for a sender that waits only until Kafka has its records. */
  public Delivery openWithoutReceipts() {
    return new Delivery(gathering, kafka, null);
  }

  @Override
  public void close() {
    prompt.close(CLOSE_WITHIN);
    gathering.close(CLOSE_WITHIN);
    receipts.close();
  }
}
