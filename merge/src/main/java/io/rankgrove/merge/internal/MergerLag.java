package io.rankgrove.merge.internal;

import io.rankgrove.model.internal.merge.Backlog;
import io.rankgrove.schemas.KafkaSettings;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How far all instances together are behind: the age of the oldest record that is not merged. One
 * thread measures it every few seconds, and any may ask.
 */
final class MergerLag {
  private static final Logger LOG = LoggerFactory.getLogger(MergerLag.class);
  private static final Duration READ_WITHIN = Duration.ofSeconds(5);
  private static final Duration POLL = Duration.ofMillis(50);

  /** How long a finding of no lag holds. Without a new one, nothing later is known to be merged. */
  private static final long TRUSTED_MS = 4_000;

  private final KafkaSettings kafka;
  private volatile Finding latest;
  private Map<TopicPartition, Long> earlierEnds = Map.of();
  private long earlierEndsMs;

  /** At one time, all that had arrived until another was merged. */
  record Finding(long atMs, long mergedUntilMs) {
    Backlog seenFrom(long nowMs) {
      long measuredMs = atMs - mergedUntilMs;
      return measuredMs == 0 && nowMs - atMs < TRUSTED_MS
          ? Backlog.NONE
          : new Backlog(measuredMs, Math.max(measuredMs, nowMs - mergedUntilMs));
    }
  }

  MergerLag(KafkaSettings kafka) {
    this.kafka = kafka;
    long nowMs = System.currentTimeMillis();
    latest = new Finding(nowMs, nowMs);
  }

  Backlog now() {
    return latest.seenFrom(System.currentTimeMillis());
  }

  /**
   * Reads a record only from partitions that have not merged what they held at the last call.
   *
   * @param endsMs a time before the ends were asked for
   * @param merged each partition's first offset that is not merged
   */
  void measure(long endsMs, Map<TopicPartition, Long> ends, Map<TopicPartition, Long> merged) {
    Map<TopicPartition, Long> due = endsMs - earlierEndsMs < TRUSTED_MS ? earlierEnds : ends;
    Map<TopicPartition, Long> late = new HashMap<>(due);
    late.entrySet().removeIf(end -> merged.getOrDefault(end.getKey(), 0L) >= end.getValue());
    earlierEnds = ends;
    earlierEndsMs = endsMs;
    try {
      long oldestMs = late.isEmpty() ? endsMs : Math.min(endsMs, oldestArrivalMs(late, merged));
      latest = new Finding(endsMs, oldestMs);
    } catch (KafkaException e) {
      LOG.debug("the age of the backlog could not be read", e);
    }
  }

  private long oldestArrivalMs(Map<TopicPartition, Long> ends, Map<TopicPartition, Long> merged) {
    long deadline = System.nanoTime() + READ_WITHIN.toNanos();
    long oldestMs = Long.MAX_VALUE;
    Map<TopicPartition, Long> unread = new HashMap<>(ends);
    Consumer<byte[], byte[]> consumer = connect();
    try {
      consumer.assign(ends.keySet());
      ends.keySet().forEach(p -> consumer.seek(p, merged.getOrDefault(p, 0L)));
      while (!unread.isEmpty()) {
        if (System.nanoTime() - deadline > 0) {
          throw new TimeoutException("no record came from " + unread.keySet());
        }
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
          oldestMs = Math.min(oldestMs, record.timestamp());
          unread.remove(new TopicPartition(record.topic(), record.partition()));
        }
        // What looked like a backlog may be only the markers of transactions.
        unread.entrySet().removeIf(e -> consumer.position(e.getKey(), READ_WITHIN) >= e.getValue());
        consumer.pause(ends.keySet().stream().filter(p -> !unread.containsKey(p)).toList());
      }
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
    return oldestMs;
  }

  private Consumer<byte[], byte[]> connect() {
    Map<String, Object> properties = kafka.propertiesFor("consumer");
    properties.remove(ConsumerConfig.GROUP_ID_CONFIG);
    properties.remove(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG);
    properties.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    properties.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    properties.put(ConsumerConfig.ENABLE_METRICS_PUSH_CONFIG, false);
    properties.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 1);
    // Kafka gives the first batch whatever its size.
    properties.put(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, 1);
    return new KafkaConsumer<>(
        properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }
}
