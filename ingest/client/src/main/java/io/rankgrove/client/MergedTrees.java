package io.rankgrove.client;

import io.rankgrove.client.internal.KafkaClients;
import io.rankgrove.model.Internal;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.schemas.MergedTree;
import io.rankgrove.schemas.internal.Chunk;
import io.rankgrove.schemas.internal.ChunkJoiner;
import io.rankgrove.schemas.internal.MergedTreeCodec;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;

/**
 * Follows the topic of merged trees from its beginning and puts the chunks back together. Not
 * thread-safe.
 *
 * <pre>{@code
 * try (MergedTrees trees = MergedTrees.connect("127.0.0.1:9092")) {
 *   trees.current().values().forEach(this::show);
 *   while (running) {
 *     trees.poll(Duration.ofSeconds(1)).forEach(change -> change.tree().ifPresent(this::show));
 *   }
 * }
 * }</pre>
 */
public final class MergedTrees implements AutoCloseable {
  private static final Duration CATCH_UP_POLL = Duration.ofMillis(100);

  private final KafkaSettings kafka;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Map<String, ChunkJoiner> joiners = new HashMap<>();

  /**
   * News of one job.
   *
   * @param tree its newest tree, or nothing if the job was deleted
   */
  public record Change(String job, Optional<MergedTree> tree) {
    @Internal
    public Change {}
  }

  private MergedTrees(KafkaSettings kafka) {
    this.kafka = kafka;
    consumer = KafkaClients.consumerOf(kafka, kafka.topics().merged());
  }

  /** Throws {@link UnreachableException} if the brokers do not answer or lack the topic. */
  public static MergedTrees connect(String bootstrap) {
    return connect(KafkaSettings.of(bootstrap));
  }

  public static MergedTrees connect(KafkaSettings kafka) {
    return new MergedTrees(kafka);
  }

  /** Reads the whole topic and returns each job's newest tree. {@link #poll} goes on from there. */
  public SortedMap<String, MergedTree> current() {
    Map<String, Optional<byte[]>> newest = new HashMap<>();
    joiners.clear();
    try {
      consumer.seekToBeginning(consumer.assignment());
      // The end is asked for anew each time: compaction may have replaced what was before the old.
      while (!isAtEnd()) {
        read(CATCH_UP_POLL, newest);
      }
    } catch (KafkaException e) {
      throw KafkaClients.unreachable(kafka, e);
    }
    SortedMap<String, MergedTree> trees = new TreeMap<>();
    newest.forEach((job, bytes) -> bytes.ifPresent(b -> trees.put(job, MergedTreeCodec.decode(b))));
    return trees;
  }

  /** Waits up to the timeout for records, and returns at most one change per job. */
  public List<Change> poll(Duration timeout) {
    Map<String, Optional<byte[]>> newest = new LinkedHashMap<>();
    try {
      read(timeout, newest);
    } catch (KafkaException e) {
      throw KafkaClients.unreachable(kafka, e);
    }
    return newest.entrySet().stream()
        .map(job -> new Change(job.getKey(), job.getValue().map(MergedTreeCodec::decode)))
        .toList();
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }

  private boolean isAtEnd() {
    return consumer.endOffsets(consumer.assignment(), KafkaClients.PATIENCE).entrySet().stream()
        .allMatch(end -> consumer.position(end.getKey(), KafkaClients.PATIENCE) >= end.getValue());
  }

  private void read(Duration timeout, Map<String, Optional<byte[]>> newest) {
    for (ConsumerRecord<byte[], byte[]> record : consumer.poll(timeout)) {
      Chunk.Key key = Chunk.Key.decode(record.key());
      if (record.value() != null) {
        ChunkJoiner joiner = joiners.computeIfAbsent(key.job(), job -> new ChunkJoiner());
        Optional<byte[]> whole = joiner.add(Chunk.decode(record.value()));
        if (whole.isPresent()) {
          joiners.remove(key.job());
          newest.put(key.job(), whole);
        }
      } else if (key.number() == 0) {
        joiners.remove(key.job());
        newest.put(key.job(), Optional.empty());
      }
    }
  }
}
