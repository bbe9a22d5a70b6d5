package io.rankgrove.merge.internal.store;

import io.rankgrove.merge.internal.store.StoreKeys.Kind;
import io.rankgrove.model.internal.files.ContentLedger;
import io.rankgrove.model.internal.files.CountedSources;
import io.rankgrove.model.internal.files.FileStorage;
import io.rankgrove.model.internal.files.NameLedger;
import io.rankgrove.model.internal.files.SnapshotMark;
import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.AvroWriter;
import io.rankgrove.schemas.internal.FileNoticeCodec;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** What one partition knows of a job's files, in RocksDB. */
public final class StoredFiles implements FileStorage {
  private final TaskStore store;
  private final StoreKeys keys;

  private @Nullable CountedSources counted;

  StoredFiles(TaskStore store, StoreKeys keys) {
    this.store = store;
    this.keys = keys;
  }

  public CountedSources counted() {
    if (counted == null) {
      counted = new CountedSources(current());
    }
    return counted;
  }

  @Override
  public @Nullable NameLedger name(String name) {
    AvroReader in = open(Kind.FILE_NAME, name);
    return in == null ? null : new NameLedger(readFound(in), readFound(in));
  }

  @Override
  public void saveName(String name, NameLedger ledger) {
    AvroWriter out = StoredFormat.start();
    for (NameLedger.Found found : List.of(ledger.latest(), ledger.previous())) {
      out.writeString(found.source()).writeLong(found.readNs());
    }
    store.put(keys.named(Kind.FILE_NAME, name), out.toBytes());
  }

  @Override
  public @Nullable ContentLedger content(String source) {
    AvroReader in = open(Kind.FILE_CONTENT, source);
    if (in == null) {
      return null;
    }
    Map<String, Long> readNs = new HashMap<>();
    in.forEachItem(() -> readNs.put(in.readString(), in.readLong()));
    return new ContentLedger(readNs, FileNoticeCodec.readSnapshot(in), in.readBoolean());
  }

  @Override
  public void saveContent(String source, ContentLedger ledger) {
    AvroWriter out = StoredFormat.start();
    out.writeList(
        ledger.readNs().entrySet(),
        read -> out.writeString(read.getKey()).writeLong(read.getValue()));
    FileNoticeCodec.write(out, ledger.snapshot()).writeBoolean(ledger.uploaded());
    store.put(keys.named(Kind.FILE_CONTENT, source), out.toBytes());
  }

  @Override
  public Map<String, SnapshotMark> current() {
    Map<String, SnapshotMark> current = new HashMap<>();
    store.forEach(
        keys.all(Kind.CURRENT_FILE),
        (key, value) -> current.put(keys.nameOf(key), snapshot(value)));
    return current;
  }

  @Override
  public boolean saveCurrent(String source, @Nullable SnapshotMark snapshot) {
    Bytes key = keys.named(Kind.CURRENT_FILE, source);
    byte[] value =
        snapshot == null ? null : FileNoticeCodec.write(StoredFormat.start(), snapshot).toBytes();
    boolean changed = !Arrays.equals(value, store.get(key));
    if (changed) {
      counted = null;
      store.put(key, value);
    }
    return changed;
  }

  @Override
  public @Nullable String keyUse(String key) {
    AvroReader in = open(Kind.KEY_USE, key);
    return in == null ? null : in.readString();
  }

  @Override
  public void saveKeyUse(String key, @Nullable String digest) {
    store.put(
        keys.named(Kind.KEY_USE, key),
        digest == null ? null : StoredFormat.start().writeString(digest).toBytes());
  }

  private @Nullable AvroReader open(Kind kind, String name) {
    byte[] value = store.get(keys.named(kind, name));
    return value == null ? null : StoredFormat.open(value);
  }

  private static SnapshotMark snapshot(byte[] value) {
    return FileNoticeCodec.readSnapshot(StoredFormat.open(value));
  }

  private static NameLedger.Found readFound(AvroReader in) {
    return new NameLedger.Found(in.readString(), in.readLong());
  }
}
