package io.rankgrove.model.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.model.Sender;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;

/**
 * What a sender of profile files tells every partition, beside their fragments and time ranges.
 * Those have a {@link Sender#isFile source that is named after the content}, so that a copy is a
 * repeat, and the time of the reading as their sequence.
 */
public sealed interface FileNotice {
  /**
   * Follows the records of one reading of a file, which stay hidden until then.
   *
   * @param readNs when the reading began, which orders the versions of a file
   * @param ranks the rank of each of its fragments
   * @param names from {@link #name}; a later reading under any of them replaces this one
   */
  record Version(
      String source,
      long readNs,
      List<Integer> ranks,
      List<String> names,
      SnapshotMark snapshot,
      PathSources pathSources)
      implements FileNotice {}

  /**
   * Follows the records of an upload that its sender named, and so has a source of its own.
   *
   * @param contents the sources that its files would have had without that, which no longer count
   */
  record NamedUpload(String source, List<String> contents) implements FileNotice {}

  /** Precedes an upload, and binds its idempotency key to the digest of the request. */
  record KeyUse(String key, String digest) implements FileNotice {}

  /** Takes a use back, if the key is still bound to it. */
  record KeyRelease(KeyUse use) implements FileNotice {}

  /**
   * The sources under which release 0.1 sent the same file, and its clients still do.
   *
   * @param sources those that are known in full
   * @param rank the only rank on which to replace them, or {@link #EVERY_RANK}
   * @param path the real path, by which to find the others; empty if there is none
   */
  record PathSources(List<String> sources, int rank, String path, long modifiedNs) {
    public static final int EVERY_RANK = -1;
    public static final PathSources NONE = new PathSources(List.of(), EVERY_RANK, "", 0);
  }

  /**
   * The source, of fixed length, of a file's content.
   *
   * @param layout tells apart the ways to read it, such as for different ranks
   */
  static String source(String content, long layout) {
    return Sender.FILE_PREFIX + name(content) + "/" + HexFormat.of().toHexDigits(layout);
  }

  /** Whether two {@link #source}s differ at most in their layout. */
  static boolean haveSameContent(String source, String other) {
    int layout = source.indexOf('/') + 1;
    return layout > 0 && source.regionMatches(0, other, 0, layout);
  }

  /** A name of fixed length for a place, such as {@code host:/path}. */
  static String name(String place) {
    return UUID.nameUUIDFromBytes(place.getBytes(UTF_8)).toString();
  }
}
