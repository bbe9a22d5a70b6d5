package io.rankgrove.intake;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.runs.ProfileFile;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The sources that stand for a whole upload. The rank is part of them, since ranks may well share a
 * name, a key or even their content.
 */
public final class UploadSources {
  private UploadSources() {}

  public static String ofName(String name, ReadOptions options) {
    return source("source", Stream.of(name), options);
  }

  public static String ofKey(String idempotencyKey, ReadOptions options) {
    return source("key", Stream.of(idempotencyKey), options);
  }

  /** Also what release 0.1 sent an upload as that had neither. */
  public static String ofContent(List<Path> files, ReadOptions options) {
    return ofDigests(
        files.stream()
            .map(file -> Input.fileName(file) + "=" + Input.of(file, options.limits()).digest()),
        options);
  }

  /** What release 0.1 would have called an upload of this file: in a form, or as the whole body. */
  static List<String> ofContent(ProfileFile file) {
    return Stream.of(Input.fileName(file.path()), UploadDirectory.UNNAMED)
        .map(name -> ofDigests(Stream.of(name + "=" + file.digest()), file.options()))
        .toList();
  }

  /** Names give files their ranks, and choices take different data from the same file. */
  private static String ofDigests(Stream<String> files, ReadOptions options) {
    Stream<String> choices = Stream.concat(options.components().stream(), options.runs().stream());
    return source("content", Stream.concat(files, choices), options);
  }

  private static String source(String kind, Stream<String> words, ReadOptions options) {
    byte[] text = String.join("\n", words.sorted().toList()).getBytes(UTF_8);
    String rank = options.rank().isPresent() ? ":" + options.rank().getAsInt() : "";
    return "upload:" + kind + ":" + UUID.nameUUIDFromBytes(text) + rank;
  }
}
