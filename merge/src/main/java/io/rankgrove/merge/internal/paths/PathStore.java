package io.rankgrove.merge.internal.paths;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.rankgrove.merge.internal.store.StoreView;
import io.rankgrove.merge.internal.store.StoredFormat;
import io.rankgrove.merge.internal.store.TaskStore;
import io.rankgrove.schemas.internal.AvroReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.jspecify.annotations.Nullable;

/**
 * What the paths topic holds, kept in the second stage's store, so that it commits with the
 * records.
 *
 * <pre>
 * 'J' job                     the job's {@link Progress}
 * 'R' job 00 id '/' metric    a record that was {@link Sent}
 * 'B' job 00 index            a block of paths of the tree that is being sent
 * </pre>
 */
final class PathStore {
  /** No tree has this version. */
  static final long NO_VERSION = -1;

  /**
   * @param topicId tells the topic from a deleted one of its name
   * @param version of the tree that the topic equals, or {@link #NO_VERSION} while it equals none
   * @param records how many keys have a value in the topic
   * @param blocks how many blocks may be stored
   */
  record Progress(long topicId, long version, long records, int blocks) {
    static final Progress NONE = new Progress(0, NO_VERSION, 0, 0);

    Progress unfinished(long moreRecords, int leastBlocks) {
      return new Progress(
          topicId, NO_VERSION, records + moreRecords, Math.max(blocks, leastBlocks));
    }
  }

  /** A hash of a record's value, and the version of a tree that had its key. */
  record Sent(long hash, long version) {}

  private final TaskStore store;

  PathStore(TaskStore store) {
    this.store = store;
  }

  List<String> jobs() {
    List<String> jobs = new ArrayList<>();
    store.forEach(key("J"), (key, value) -> jobs.add(text(key).substring(1)));
    return jobs;
  }

  Progress progress(String job) {
    byte[] value = store.get(key('J' + job));
    if (value == null) {
      return Progress.NONE;
    }
    AvroReader in = StoredFormat.open(value);
    return new Progress(in.readLong(), in.readLong(), in.readLong(), in.readInt());
  }

  /** Null forgets the job. */
  void saveProgress(String job, @Nullable Progress progress) {
    store.put(
        key('J' + job),
        progress == null
            ? null
            : StoredFormat.start()
                .writeLong(progress.topicId)
                .writeLong(progress.version)
                .writeLong(progress.records)
                .writeInt(progress.blocks)
                .toBytes());
  }

  @Nullable Sent sent(String job, String keyInJob) {
    byte[] value = store.get(key(sentPrefix(job) + keyInJob));
    return value == null ? null : decode(value);
  }

  /** Null removes it. */
  void saveSent(String job, String keyInJob, @Nullable Sent sent) {
    store.put(
        key(sentPrefix(job) + keyInJob),
        sent == null
            ? null
            : StoredFormat.start().writeLong(sent.hash).writeLong(sent.version).toBytes());
  }

  /** The records that follow a key, in the store's order. */
  Map<String, Sent> sentAfter(String job, String keyInJob, int most) {
    String prefix = sentPrefix(job);
    Map<String, Sent> found = new LinkedHashMap<>();
    try (StoreView.Cursor cursor =
        store.scan(key(prefix + keyInJob + '\0'), key('R' + job + '\1'))) {
      for (KeyValue<Bytes, byte[]> entry;
          found.size() < most && (entry = cursor.next()) != null; ) {
        found.put(text(entry.key).substring(prefix.length()), decode(entry.value));
      }
    }
    return found;
  }

  byte[] block(String job, int index) {
    return StoredFormat.open(requireNonNull(store.get(blockKey(job, index)))).readBytes();
  }

  /** Null removes it. */
  void saveBlock(String job, int index, byte @Nullable [] block) {
    store.put(
        blockKey(job, index),
        block == null ? null : StoredFormat.start().writeBytes(block).toBytes());
  }

  private static Sent decode(byte[] value) {
    AvroReader in = StoredFormat.open(value);
    return new Sent(in.readLong(), in.readLong());
  }

  private static String sentPrefix(String job) {
    return 'R' + job + '\0';
  }

  private static Bytes blockKey(String job, int index) {
    return key('B' + job + '\0' + index);
  }

  private static Bytes key(String text) {
    return Bytes.wrap(text.getBytes(UTF_8));
  }

  private static String text(Bytes key) {
    return new String(key.get(), UTF_8);
  }
}
