package io.rankgrove.model.internal.heap;

import io.rankgrove.model.internal.files.ContentLedger;
import io.rankgrove.model.internal.files.FileStorage;
import io.rankgrove.model.internal.files.NameLedger;
import io.rankgrove.model.internal.files.SnapshotMark;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What is known of a job's files, kept on the heap. */
final class HeapFiles implements FileStorage {
  private final Map<String, NameLedger> names = new HashMap<>();
  private final Map<String, ContentLedger> contents = new HashMap<>();
  private final Map<String, SnapshotMark> current = new HashMap<>();
  private final Map<String, String> keyUses = new HashMap<>();

  @Override
  public @Nullable NameLedger name(String name) {
    return names.get(name);
  }

  @Override
  public void saveName(String name, NameLedger ledger) {
    names.put(name, ledger);
  }

  @Override
  public @Nullable ContentLedger content(String source) {
    return contents.get(source);
  }

  @Override
  public void saveContent(String source, ContentLedger ledger) {
    contents.put(source, ledger);
  }

  @Override
  public Map<String, SnapshotMark> current() {
    return current;
  }

  @Override
  public boolean saveCurrent(String source, @Nullable SnapshotMark snapshot) {
    return !Objects.equals(
        snapshot, snapshot == null ? current.remove(source) : current.put(source, snapshot));
  }

  @Override
  public @Nullable String keyUse(String key) {
    return keyUses.get(key);
  }

  @Override
  public void saveKeyUse(String key, @Nullable String digest) {
    keyUses.compute(key, (unused, earlier) -> digest);
  }
}
