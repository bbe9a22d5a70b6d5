package io.rankgrove.cli;

import io.rankgrove.client.internal.KafkaClients;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.testing.FormatSamples.Entry;
import java.time.Duration;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;

/** Copies the first partition of all a server's topics as they fill, since some are trimmed. */
final class TopicFollower implements AutoCloseable {
  /** Longer than the pause between two publications of a job. */
  private static final Duration QUIET = Duration.ofSeconds(2);

  private final Map<String, NavigableMap<Long, Entry>> topics;
  private final CompletableFuture<Void> following;
  private volatile long latestNs = System.nanoTime();
  private volatile boolean closed;

  /** Adds to a concurrent map, by topic and offset. */
  TopicFollower(KafkaSettings kafka, Map<String, NavigableMap<Long, Entry>> topics) {
    this.topics = topics;
    Consumer<byte[], byte[]> consumer = KafkaClients.consumerOf(kafka, kafka.topics().fragments());
    consumer.assign(
        consumer.listTopics().keySet().stream()
            .filter(topic -> topic.startsWith(kafka.topics().prefix()))
            .map(topic -> new TopicPartition(topic, 0))
            .toList());
    consumer.assignment().forEach(consumer::position);
    following = CompletableFuture.runAsync(() -> follow(consumer), it -> new Thread(it).start());
  }

  void awaitQuiet() {
    latestNs = System.nanoTime();
    Cluster.await("quiet topics").until(() -> System.nanoTime() - latestNs > QUIET.toNanos());
  }

  @Override
  public void close() {
    closed = true;
    following.join();
  }

  private void follow(Consumer<byte[], byte[]> consumer) {
    while (!closed) {
      for (var record : consumer.poll(Duration.ofMillis(20))) {
        latestNs = System.nanoTime();
        topics
            .computeIfAbsent(record.topic(), topic -> new ConcurrentSkipListMap<>())
            .put(
                record.offset(),
                new Entry(record.offset(), record.timestamp(), record.key(), record.value()));
      }
    }
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
