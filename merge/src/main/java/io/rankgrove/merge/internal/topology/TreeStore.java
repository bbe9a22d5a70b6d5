package io.rankgrove.merge.internal.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.merge.internal.store.StoreView;
import io.rankgrove.merge.internal.store.StoredFormat;
import io.rankgrove.merge.internal.store.TaskStore;
import io.rankgrove.model.internal.merge.JobProgress;
import io.rankgrove.model.internal.summary.TreeSummary;
import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.Chunk;
import io.rankgrove.schemas.internal.ChunkJoiner;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;

/**
 * The second stage's store: each partition's latest partial of each job.
 *
 * <pre>
 * 'T' job                              what was last published, and when to publish next
 * 'P' job 00 partition:4 index:4       a chunk of a partial
 * </pre>
 */
final class TreeStore {
  static final long NEVER = Long.MAX_VALUE;

  /** A job's last publication (no chunks if there was none) and the time of its next. */
  record Head(long version, int chunks, long dueMs) {
    Head dueAt(long timeMs) {
      return new Head(version, chunks, timeMs);
    }
  }

  private final TaskStore store;

  TreeStore(TaskStore store) {
    this.store = store;
  }

  void forEachHead(BiConsumer<String, Head> action) {
    store.forEach(
        headKey(""),
        (key, value) -> action.accept(new String(key.get(), UTF_8).substring(1), decode(value)));
  }

  Head head(String job) {
    byte[] value = store.get(headKey(job));
    return value == null ? new Head(0, 0, NEVER) : decode(value);
  }

  void saveHead(String job, Head head) {
    store.put(
        headKey(job),
        StoredFormat.start()
            .writeLong(head.version)
            .writeInt(head.chunks)
            .writeLong(head.dueMs)
            .toBytes());
  }

  void removeHead(String job) {
    store.put(headKey(job), null);
  }

  void saveChunk(int partition, Chunk chunk) {
    if (chunk.index() == 0) {
      removePartial(chunk.job(), partition);
    }
    store.put(
        partialKey(chunk.job(), partition, chunk.index()),
        StoredFormat.start().writeBytes(chunk.encode()).toBytes());
  }

  void removePartial(String job, int partition) {
    store.deleteAll(partialKey(job, partition));
  }

  boolean hasPartials(String job) {
    try (StoreView.Cursor chunks = store.scan(partialKey(job))) {
      return chunks.next() != null;
    }
  }

  /** The sum of the job's partials, or nothing while chunks of one are still on their way. */
  Optional<Partial> sum(String job) {
    Partial sum = new Partial(JobProgress.NONE, TreeSummary.empty());
    ChunkJoiner joiner = new ChunkJoiner();
    int unfinished = 0;
    try (StoreView.Cursor chunks = store.scan(partialKey(job))) {
      for (KeyValue<Bytes, byte[]> entry; (entry = chunks.next()) != null; ) {
        Chunk chunk = Chunk.decode(StoredFormat.open(entry.value).readBytes());
        unfinished += chunk.index() == 0 ? 1 : 0;
        Optional<byte[]> whole = joiner.add(chunk);
        if (whole.isPresent()) {
          unfinished--;
          sum = sum.plus(Partial.decode(whole.get()));
        }
      }
    }
    return unfinished == 0 ? Optional.of(sum) : Optional.empty();
  }

  private static Head decode(byte[] value) {
    AvroReader in = StoredFormat.open(value);
    return new Head(in.readLong(), in.readInt(), in.readLong());
  }

  private static Bytes headKey(String job) {
    return Bytes.wrap(('T' + job).getBytes(UTF_8));
  }

  private static Bytes partialKey(String job, int... numbers) {
    byte[] prefix = ('P' + job + '\0').getBytes(UTF_8);
    ByteBuffer key =
        ByteBuffer.allocate(prefix.length + numbers.length * Integer.BYTES).put(prefix);
    key.asIntBuffer().put(numbers);
    return Bytes.wrap(key.array());
  }
}
