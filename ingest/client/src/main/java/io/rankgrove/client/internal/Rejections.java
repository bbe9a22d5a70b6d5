package io.rankgrove.client.internal;

import static java.util.Objects.requireNonNull;

import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.schemas.Rejection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Reads the topic of rejected records from its end. */
public final class Rejections {
  private static final int OFFSETS_PER_STEP = 2_000;
  private static final Duration POLL = Duration.ofMillis(100);
  private static final Comparator<Rejection> NEWEST_FIRST =
      Comparator.comparingLong(Rejection::receivedMs)
          .thenComparingLong(Rejection::offset)
          .reversed();

  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Predicate<Rejection> wanted;

  private Rejections(KafkaConsumer<byte[], byte[]> consumer, Predicate<Rejection> wanted) {
    this.consumer = consumer;
    this.wanted = wanted;
  }

  /** The latest that are wanted, newest first and without their content. */
  public static List<Rejection> latest(
      KafkaSettings kafka, Predicate<Rejection> wanted, int count) {
    KafkaConsumer<byte[], byte[]> consumer =
        KafkaClients.consumerOf(kafka, kafka.topics().rejected());
    try {
      Rejections reader = new Rejections(consumer, wanted);
      return List.copyOf(consumer.assignment()).stream()
          .flatMap(partition -> reader.latestOf(partition, count).stream())
          .sorted(NEWEST_FIRST)
          .limit(count)
          .toList();
    } catch (KafkaException e) {
      throw KafkaClients.unreachable(kafka, e);
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  private List<Rejection> latestOf(TopicPartition partition, int count) {
    List<TopicPartition> only = List.of(partition);
    consumer.assign(only);
    long first =
        requireNonNull(consumer.beginningOffsets(only, KafkaClients.PATIENCE).get(partition));
    long end = requireNonNull(consumer.endOffsets(only, KafkaClients.PATIENCE).get(partition));
    List<Rejection> found = new ArrayList<>();
    for (long to = end; to > first && found.size() < count; to -= OFFSETS_PER_STEP) {
      consumer.seek(partition, Math.max(first, to - OFFSETS_PER_STEP));
      while (consumer.position(partition, KafkaClients.PATIENCE) < to) {
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
          if (record.offset() < to) {
            Optional.of(Rejection.decode(record.value()))
                .filter(wanted)
                .map(Rejections::withoutContent)
                .ifPresent(found::add);
          }
        }
      }
    }
    return found;
  }

  private static Rejection withoutContent(Rejection whole) {
    return new Rejection(
        whole.job(),
        whole.rank(),
        whole.reason(),
        whole.message(),
        whole.partition(),
        whole.offset(),
        whole.receivedMs(),
        whole.size(),
        new byte[0]);
  }
}
