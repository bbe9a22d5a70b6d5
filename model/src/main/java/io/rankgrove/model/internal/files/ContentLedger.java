package io.rankgrove.model.internal.files;

import java.util.HashMap;
import java.util.Map;

/**
 * What is known of one content of a file. It does not depend on the order of arrival.
 *
 * @param readNs the last time that it was found under each name
 * @param uploaded whether a {@link FileNotice.NamedUpload} stands for it
 */
public record ContentLedger(Map<String, Long> readNs, SnapshotMark snapshot, boolean uploaded) {
  static final ContentLedger UPLOADED = new ContentLedger(Map.of(), SnapshotMark.NONE, true);

  static ContentLedger of(FileNotice.Version version) {
    Map<String, Long> readNs = new HashMap<>();
    version.names().forEach(name -> readNs.put(name, version.readNs()));
    return new ContentLedger(readNs, version.snapshot(), false);
  }

  ContentLedger without(String name) {
    Map<String, Long> rest = new HashMap<>(readNs);
    rest.remove(name);
    return new ContentLedger(rest, snapshot, uploaded);
  }

  /** A snapshot that states no time has its file's, and a copy must not make it look newer. */
  ContentLedger plus(ContentLedger other) {
    Map<String, Long> both = new HashMap<>(readNs);
    other.readNs.forEach((name, time) -> both.merge(name, time, Math::max));
    return new ContentLedger(
        both,
        snapshot.order() <= other.snapshot.order() ? snapshot : other.snapshot,
        uploaded || other.uploaded);
  }
}
