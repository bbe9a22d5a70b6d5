package io.rankgrove.merge.internal.topology;

import static java.util.Objects.requireNonNull;

import io.rankgrove.schemas.KafkaSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads from one partition of the fragments topic what a starting task needs: where the log ends,
 * and some records that are merged already. It has a thread of its own, which waits for Kafka for
 * as long as it takes.
 */
final class ReplayReader implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ReplayReader.class);
  private static final Duration POLL = Duration.ofMillis(100);
  private static final int RECORDS_PER_POLL = 8;

  /** For all partitions together. With little read ahead, a replay mostly waits for the broker. */
  private static final int READ_AHEAD_BYTES = 16 << 20;

  private static final int LEAST_READ_AHEAD_BYTES = 1 << 20;

  /** Fewer records than this are read past, since a seek discards what is being fetched. */
  private static final int WORTH_A_SEEK = 32;

  /**
   * The log as the task found it.
   *
   * @param committed the first offset that the group has not merged
   * @param lastRecord the offset of the last record from there on, or -1
   */
  record Start(long committed, long lastRecord) {}

  private final TopicPartition partition;
  private final long[] wanted;
  private final int readAheadBytes;
  private final Semaphore freeBytes;
  private final BlockingQueue<ConsumerRecord<byte[], byte[]>> records = new LinkedBlockingQueue<>();
  private final CompletableFuture<Start> start = new CompletableFuture<>();
  private final CompletableFuture<long[]> gone = new CompletableFuture<>();
  private final Thread thread;

  // Used by that thread alone.
  private final LongStream.Builder passed = LongStream.builder();
  private int next;

  /** Takes the offsets to read, ascending. */
  ReplayReader(KafkaSettings kafka, String group, int number, int partitions, long[] wanted) {
    readAheadBytes = Math.max(LEAST_READ_AHEAD_BYTES, READ_AHEAD_BYTES / partitions);
    freeBytes = new Semaphore(readAheadBytes);
    this.wanted = wanted;
    partition = new TopicPartition(kafka.topics().fragments(), number);
    thread = new Thread(() -> run(kafka, group), "rankgrove-replay-" + number);
    thread.setDaemon(true);
    thread.start();
  }

  /** Null until it is known. */
  @Nullable Start start() {
    return start.getNow(null);
  }

  /** The next wanted record, or null if none comes within a moment. */
  @Nullable ConsumerRecord<byte[], byte[]> next() {
    try {
      ConsumerRecord<byte[], byte[]> record =
          gone.isDone() ? records.poll() : records.poll(5, TimeUnit.MILLISECONDS);
      if (record != null) {
        freeBytes.release(queuedBytes(record));
      }
      return record;
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  /** The offsets that Kafka no longer has, once all others have been taken; until then null. */
  long @Nullable [] gone() {
    return gone.isDone() && records.isEmpty() ? gone.join() : null;
  }

  @Override
  public void close() {
    thread.interrupt();
  }

  private void run(KafkaSettings kafka, String group) {
    try {
      Consumer<byte[], byte[]> consumer = connect(kafka, group);
      try {
        consumer.assign(List.of(partition));
        while (!gone.isDone()) {
          tryReading(consumer);
        }
      } finally {
        // An interrupted consumer would not close its connections.
        boolean unused = Thread.interrupted();
        consumer.close(CloseOptions.timeout(Duration.ZERO));
      }
    } catch (InterruptedException | RuntimeException | Error e) {
      start.completeExceptionally(e);
      gone.completeExceptionally(e);
    }
  }

  private void tryReading(Consumer<byte[], byte[]> consumer) throws InterruptedException {
    try {
      long end = requireNonNull(consumer.endOffsets(List.of(partition)).get(partition));
      if (!start.isDone()) {
        start.complete(findStart(consumer, end));
      }
      readWanted(consumer, end);
      gone.complete(passed.build().toArray());
    } catch (RetriableException e) {
      LOG.debug("Kafka did not answer", e);
      Thread.sleep(POLL.toMillis());
    }
  }

  /**
   * A log ends in markers and aborted records, which a task never sees, so look back from there.
   */
  private Start findStart(Consumer<byte[], byte[]> consumer, long end) {
    OffsetAndMetadata committed = consumer.committed(Set.of(partition)).get(partition);
    long first = Math.max(firstOffset(consumer), committed == null ? 0 : committed.offset());
    long last = -1;
    for (long until = end, step = 1; last < 0 && until > first; step *= 2) {
      long from = Math.max(first, until - step);
      consumer.seek(partition, from);
      while (consumer.position(partition) < until) {
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
          last = record.offset() < end ? record.offset() : last;
        }
      }
      until = from;
    }
    return new Start(first, last);
  }

  private void readWanted(Consumer<byte[], byte[]> consumer, long end) throws InterruptedException {
    passBefore(firstOffset(consumer));
    if (next < wanted.length && wanted[next] < end) {
      consumer.seek(partition, wanted[next]);
    }
    while (next < wanted.length && wanted[next] < end) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
        passBefore(record.offset());
        if (next < wanted.length && wanted[next] == record.offset()) {
          freeBytes.acquire(queuedBytes(record));
          records.add(record);
          next++;
        }
      }
      long position = consumer.position(partition);
      passBefore(position);
      if (next < wanted.length && wanted[next] - position >= WORTH_A_SEEK) {
        consumer.seek(partition, wanted[next]);
      }
    }
    passBefore(Long.MAX_VALUE);
  }

  /** A record of any size fits when it is alone. */
  private int queuedBytes(ConsumerRecord<byte[], byte[]> record) {
    return Math.min(readAheadBytes, record.value().length);
  }

  private void passBefore(long offset) {
    while (next < wanted.length && wanted[next] < offset) {
      passed.add(wanted[next++]);
    }
  }

  private long firstOffset(Consumer<byte[], byte[]> consumer) {
    return requireNonNull(consumer.beginningOffsets(List.of(partition)).get(partition));
  }

  /** It names the group only to ask for its offset, and neither joins nor commits. */
  private Consumer<byte[], byte[]> connect(KafkaSettings kafka, String group) {
    Map<String, Object> properties = kafka.propertiesFor("consumer");
    properties.remove(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG);
    properties.put(ConsumerConfig.GROUP_ID_CONFIG, group);
    properties.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    properties.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    properties.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    properties.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    properties.put(ConsumerConfig.ENABLE_METRICS_PUSH_CONFIG, false);
    properties.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, RECORDS_PER_POLL);
    properties.put(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, readAheadBytes);
    properties.put(ConsumerConfig.RECEIVE_BUFFER_CONFIG, -1);
    // A fetch at the end of the log would otherwise hold up the next request for half a second.
    properties.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 10);
    return new KafkaConsumer<>(
        properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }
}
