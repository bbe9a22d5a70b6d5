package io.rankgrove.merge.internal.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.merge.internal.store.StoreView;
import io.rankgrove.merge.internal.store.StoredFormat;
import io.rankgrove.merge.internal.store.TaskStore;
import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.Chunk;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The second stage's store: each partition's latest partial of each job, and the job's alerts.
 *
 * <pre>
 * 'T' job                              what was last published, and when to publish next
 * 'P' job 00 partition:4 index:4       a chunk of a partial
 * 'W' job                              it is being watched
 * 'A' job 00 id                        an alert, as it was last sent
 * </pre>
 */
public final class TreeStore {
  public static final long NEVER = Long.MAX_VALUE;

  /** A job's last publication (no chunks if there was none) and the time of its next. */
  public record Head(long version, int chunks, long dueMs) {
    public static final Head NONE = new Head(0, 0, NEVER);

    public Head dueAt(long timeMs) {
      return new Head(version, chunks, timeMs);
    }
  }

  private final TaskStore store;

  public TreeStore(TaskStore store) {
    this.store = store;
  }

  public void forEachHead(BiConsumer<String, Head> action) {
    store.forEach(
        headKey(""),
        (key, value) -> action.accept(new String(key.get(), UTF_8).substring(1), decode(value)));
  }

  public void saveHead(String job, Head head) {
    store.put(
        headKey(job),
        StoredFormat.start()
            .writeLong(head.version)
            .writeInt(head.chunks)
            .writeLong(head.dueMs)
            .toBytes());
  }

  public void removeHead(String job) {
    store.put(headKey(job), null);
  }

  public List<String> watchedJobs() {
    List<String> jobs = new ArrayList<>();
    store.forEach(key("W"), (key, value) -> jobs.add(new String(key.get(), UTF_8).substring(1)));
    return jobs;
  }

  public void setWatched(String job, boolean isWatched) {
    store.put(key('W' + job), isWatched ? StoredFormat.start().toBytes() : null);
  }

  /** By id. */
  public Map<String, byte[]> alerts(String job) {
    String prefix = alertPrefix(job);
    Map<String, byte[]> alerts = new HashMap<>();
    store.forEach(
        key(prefix),
        (key, value) ->
            alerts.put(
                new String(key.get(), UTF_8).substring(prefix.length()),
                StoredFormat.open(value).readBytes()));
    return alerts;
  }

  /** Null removes it. */
  public void saveAlert(String job, String id, byte @Nullable [] alert) {
    store.put(
        key(alertPrefix(job) + id),
        alert == null ? null : StoredFormat.start().writeBytes(alert).toBytes());
  }

  /** A partial replaces the one before it chunk by chunk; their versions tell the two apart. */
  public void saveChunk(int partition, Chunk chunk) {
    if (chunk.index() == 0
        && store.get(partialKey(chunk.job(), partition, chunk.count())) != null) {
      removePartial(chunk.job(), partition);
    }
    store.put(
        partialKey(chunk.job(), partition, chunk.index()),
        StoredFormat.start().writeBytes(chunk.encode()).toBytes());
  }

  public void removePartial(String job, int partition) {
    Chunk first = chunk(job, partition, 0);
    for (int index = 0; first != null && index < first.count(); index++) {
      store.put(partialKey(job, partition, index), null);
    }
  }

  public boolean hasPartials(String job) {
    try (StoreView.Cursor chunks = store.scan(partialKey(job))) {
      return chunks.next() != null;
    }
  }

  @Nullable Chunk chunk(String job, int partition, int index) {
    byte[] value = store.get(partialKey(job, partition, index));
    return value == null ? null : Chunk.decode(StoredFormat.open(value).readBytes());
  }

  private static Head decode(byte[] value) {
    AvroReader in = StoredFormat.open(value);
    return new Head(in.readLong(), in.readInt(), in.readLong());
  }

  private static Bytes headKey(String job) {
    return key('T' + job);
  }

  private static String alertPrefix(String job) {
    return 'A' + job + '\0';
  }

  private static Bytes key(String text) {
    return Bytes.wrap(text.getBytes(UTF_8));
  }

  private static Bytes partialKey(String job, int... numbers) {
    byte[] prefix = ('P' + job + '\0').getBytes(UTF_8);
    ByteBuffer key =
        ByteBuffer.allocate(prefix.length + numbers.length * Integer.BYTES).put(prefix);
    key.asIntBuffer().put(numbers);
    return Bytes.wrap(key.array());
  }
}
