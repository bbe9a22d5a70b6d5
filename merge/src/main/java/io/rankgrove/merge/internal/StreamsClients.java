package io.rankgrove.merge.internal;

import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;

/**
 * Kafka Streams' own clients, but a producer closes in bounded time. A stream thread that was
 * fenced closes its producer before it joins again, and would wait without end for what that still
 * holds, while its heartbeats keep the partitions from everyone else. Nothing is lost by giving up:
 * the transaction is not committed, and the next producer aborts it.
 */
final class StreamsClients extends DefaultKafkaClientSupplier {
  private static final Duration CLOSE_WITHIN = Duration.ofSeconds(2);

  @Override
  public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
    return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer()) {
      @Override
      public void close() {
        close(CLOSE_WITHIN);
      }
    };
  }
}
