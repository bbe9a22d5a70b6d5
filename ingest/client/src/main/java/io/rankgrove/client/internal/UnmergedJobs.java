package io.rankgrove.client.internal;

import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.schemas.internal.RecordAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Reads from the fragments topic which jobs have records that wait to be merged. */
public final class UnmergedJobs {
  private static final Duration POLL = Duration.ofMillis(100);

  private UnmergedJobs() {}

  /**
   * Takes each partition's first offset that is not merged. Gives nothing if the backlog cannot be
   * read in time.
   *
   * @throws UnreachableException if Kafka does not answer
   */
  public static Optional<Set<String>> read(
      KafkaSettings kafka, Map<TopicPartition, Long> merged, Duration timeout) {
    long startNs = System.nanoTime();
    KafkaConsumer<byte[], byte[]> consumer =
        KafkaClients.consumerOf(kafka, kafka.topics().fragments());
    try {
      consumer
          .assignment()
          .forEach(partition -> consumer.seek(partition, merged.getOrDefault(partition, 0L)));
      Map<TopicPartition, Long> unread =
          new HashMap<>(consumer.endOffsets(consumer.assignment(), KafkaClients.PATIENCE));
      Set<String> jobs = new HashSet<>();
      long heardNs = System.nanoTime();
      while (!unread.isEmpty()) {
        if (System.nanoTime() - startNs > timeout.toNanos()) {
          return Optional.empty();
        }
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
          jobOf(record.value()).ifPresent(jobs::add);
          heardNs = System.nanoTime();
        }
        unread
            .entrySet()
            .removeIf(
                end -> consumer.position(end.getKey(), KafkaClients.PATIENCE) >= end.getValue());
        if (System.nanoTime() - heardNs > KafkaClients.PATIENCE.toNanos()) {
          throw new TimeoutException("no record came from " + unread.keySet());
        }
      }
      return Optional.of(jobs);
    } catch (KafkaException e) {
      throw KafkaClients.unreachable(kafka, e);
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  private static Optional<String> jobOf(byte @Nullable [] record) {
    try {
      return Optional.ofNullable(record)
          .map(RecordAddress::of)
          .filter(address -> !address.isForEveryPartition())
          .map(RecordAddress::job);
    } catch (InvalidFragmentException rejectedByTheMerger) {
      return Optional.empty();
    }
  }
}
