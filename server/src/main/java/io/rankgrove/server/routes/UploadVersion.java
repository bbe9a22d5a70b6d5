package io.rankgrove.server.routes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.Context;
import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.Input;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The source and sequence under which an upload is merged, which make a retry count once. The rank
 * is part of the source, since ranks may well share a name, a key or even their content.
 */
record UploadVersion(String source, long sequence) {
  static UploadVersion of(Context request, Instant arrival, List<Path> files, ReadOptions options) {
    String named = request.queryParam("source");
    String key = request.header("Idempotency-Key");
    if (named != null && named.isBlank()) {
      throw new BadInputException("source is empty; give it a name or leave it out");
    }
    if (named != null) {
      long sequence =
          Requests.number(request, "sequence", Long.MAX_VALUE)
              .orElse(ChronoUnit.NANOS.between(Instant.EPOCH, arrival));
      return new UploadVersion(source("source", Stream.of(named), options), sequence);
    }
    if (request.queryParam("sequence") != null) {
      throw new BadInputException("sequence orders the uploads of one source; give source too");
    }
    if (key != null && !key.isBlank()) {
      return new UploadVersion(source("key", Stream.of(key), options), 0);
    }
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
