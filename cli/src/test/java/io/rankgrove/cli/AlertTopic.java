package io.rankgrove.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.client.internal.KafkaClients;
import io.rankgrove.schemas.KafkaSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** The topic of alerts, as a user's consumer reads it. */
final class AlertTopic {

  static final String TOMBSTONE = "";

  private AlertTopic() {}

  /** The committed values of one job's keys. */
  static List<String> of(KafkaSettings kafka, String job) {
    TopicPartition only = new TopicPartition(kafka.topics().alerts(), 0);
    List<String> values = new ArrayList<>();
    Consumer<byte[], byte[]> consumer = KafkaClients.consumerOf(kafka, only.topic());
    try {
      long end = consumer.endOffsets(List.of(only)).values().iterator().next();
      while (consumer.position(only) < end) {
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(50))) {
          if (new String(record.key(), UTF_8).startsWith(job + "/")) {
            values.add(record.value() == null ? TOMBSTONE : new String(record.value(), UTF_8));
          }
        }
      }
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
    return values;
  }
}
