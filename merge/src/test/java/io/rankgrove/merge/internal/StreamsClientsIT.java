package io.rankgrove.merge.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.broker.EmbeddedBroker;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class StreamsClientsIT {
  @Test
  @Timeout(120)
  void aProducerClosesAlthoughItCanNeverDeliverWhatItHolds(@TempDir Path data) throws Exception {
    Producer<byte[], byte[]> producer;
    Future<?> held;
    try (EmbeddedBroker broker = EmbeddedBroker.start(data, 0);
        Admin admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrap()))) {
      admin.createTopics(List.of(new NewTopic("changelog", 1, (short) 1))).all().get();
      producer =
          new StreamsClients()
              .getProducer(
                  Map.of(
                      "bootstrap.servers",
                      broker.bootstrap(),
                      "linger.ms",
                      3_600_000,
                      // As Kafka Streams sets it for exactly-once.
                      "delivery.timeout.ms",
                      Integer.MAX_VALUE));
      held = producer.send(new ProducerRecord<>("changelog", new byte[1]));
    }

    producer.close();

    assertThat(held).failsWithin(0, TimeUnit.SECONDS).withThrowableOfType(ExecutionException.class);
  }
}
