package io.rankgrove.intake;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.Input;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The source and sequence under which an upload is merged, which make a retry count once. The rank
 * is part of the source, since ranks may well share a name, a key or even their content.
 */
public record UploadVersion(String source, long sequence) {
  public static UploadVersion named(String name, long sequence, ReadOptions options) {
    return new UploadVersion(source("source", Stream.of(name), options), sequence);
  }

  public static UploadVersion ofKey(String idempotencyKey, ReadOptions options) {
    return new UploadVersion(source("key", Stream.of(idempotencyKey), options), 0);
  }

  public static UploadVersion ofContent(List<Path> files, ReadOptions options) {
    // Names give files their ranks, and choices take different data from the same file.
    Stream<String> content =
        files.stream()
            .map(file -> Input.fileName(file) + "=" + Input.of(file, options.limits()).digest());
    Stream<String> choices = Stream.concat(options.components().stream(), options.runs().stream());
    return new UploadVersion(source("content", Stream.concat(content, choices), options), 0);
  }

  private static String source(String kind, Stream<String> words, ReadOptions options) {
    byte[] text = String.join("\n", words.sorted().toList()).getBytes(UTF_8);
    String rank = options.rank().isPresent() ? ":" + options.rank().getAsInt() : "";
    return "upload:" + kind + ":" + UUID.nameUUIDFromBytes(text) + rank;
  }
}
