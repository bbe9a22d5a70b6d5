package io.rankgrove.model.internal.files;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a {@link FileMerger} keeps what it knows of one job. Used by one thread at a time. */
public interface FileStorage {
  @Nullable NameLedger name(String name);

  void saveName(String name, NameLedger ledger);

  @Nullable ContentLedger content(String source);

  void saveContent(String source, ContentLedger ledger);

  /** The contents that no later version has replaced, by their sources. */
  Map<String, SnapshotMark> current();

  /**
   * Adds a source to {@link #current}, or with null takes it out.
   *
   * @return whether that changed anything
   */
  boolean saveCurrent(String source, @Nullable SnapshotMark snapshot);

  /** The digest of the request that first used an idempotency key. */
  @Nullable String keyUse(String key);

  /** Null removes it. */
  void saveKeyUse(String key, @Nullable String digest);
}
