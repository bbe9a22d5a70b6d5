package io.rankgrove.server.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.rankgrove.client.internal.KafkaClients;
import io.rankgrove.merge.internal.topology.NotReadyException;
import io.rankgrove.model.internal.alerts.Alert;
import io.rankgrove.model.internal.alerts.AlertKind;
import io.rankgrove.server.json.AlertList;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The committed alerts of all instances, as the topic has them. Thread-safe. */
final class AlertLog {

  private static final Logger LOG = LoggerFactory.getLogger(AlertLog.class);

  private static final Duration CATCH_UP_POLL = Duration.ofMillis(100);
  private static final Duration POLL = Duration.ofMinutes(1);
  private static final Duration START_PATIENCE = Duration.ofSeconds(2);

  /** Of all jobs together. The older ones are only in the topic. */
  private static final int MOST_ALERTS = 10_000;

  /** By their numbers, which count the records. */
  private final NavigableMap<Long, Kept> alerts = new TreeMap<>();

  private final Map<String, Long> numberByKey = new HashMap<>();
  private long records;

  private record Kept(String key, Alert alert) {}

  /** By job. It has no lock, since every reading of a job's state asks. */
  private final Map<String, Alert> openHangs = new ConcurrentHashMap<>();

  private final CountDownLatch caughtUp = new CountDownLatch(1);

  /** Where a consumer that replaces a failed one goes on, so that no alert goes back. */
  private final Map<TopicPartition, Long> nextOffsets = new ConcurrentHashMap<>();

  void follow(Consumer<byte[], byte[]> consumer) {
    nextOffsets.forEach(consumer::seek);
    Map<TopicPartition, Long> ends =
        consumer.endOffsets(consumer.assignment(), KafkaClients.PATIENCE);
    while (ends.entrySet().stream()
        .anyMatch(end -> consumer.position(end.getKey(), KafkaClients.PATIENCE) < end.getValue())) {
      consumer.poll(CATCH_UP_POLL).forEach(this::take);
    }
    caughtUp.countDown();
    while (true) {
      consumer.poll(POLL).forEach(this::take);
    }
  }

  /** The latest news first. */
  List<Alert> latest(Predicate<Alert> wanted, int count) throws InterruptedException {
    if (!caughtUp.await(START_PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
      throw new NotReadyException("the alerts are being read from Kafka; try again in a moment");
    }
    synchronized (this) {
      return alerts.descendingMap().values().stream()
          .map(Kept::alert)
          .filter(wanted)
          .limit(count)
          .toList();
    }
  }

  Optional<Alert> openHangOf(String job) {
    return Optional.ofNullable(openHangs.get(job));
  }

  /** Nothing for a tombstone, and for what some other producer has written. */
  static Optional<Alert> alertIn(ConsumerRecord<byte[], byte[]> record) {
    try {
      return Optional.ofNullable(record.value()).map(AlertList.Entry::decode);
    } catch (RuntimeException e) {
      LOG.warn("The record at offset {} of {} is no alert", record.offset(), record.topic());
      return Optional.empty();
    }
  }

  private void take(ConsumerRecord<byte[], byte[]> record) {
    if (record.key() != null) {
      replace(new String(record.key(), UTF_8), alertIn(record).orElse(null));
    }
    nextOffsets.put(new TopicPartition(record.topic(), record.partition()), record.offset() + 1);
  }

  private synchronized void replace(String key, @Nullable Alert alert) {
    if (alert != null && alert.kind() == AlertKind.HUNG && alert.isOpen()) {
      openHangs.put(alert.job(), alert);
    } else {
      openHangs.values().removeIf(hang -> key.equals(hang.job() + '/' + hang.id()));
    }
    alerts.remove(numberByKey.getOrDefault(key, -1L));
    numberByKey.remove(key);
    if (alert != null) {
      numberByKey.put(key, records);
      alerts.put(records++, new Kept(key, alert));
    }
    if (alerts.size() > MOST_ALERTS) {
      numberByKey.remove(requireNonNull(alerts.pollFirstEntry()).getValue().key);
    }
  }
}
