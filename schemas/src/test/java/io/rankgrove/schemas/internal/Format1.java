package io.rankgrove.schemas.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.apache.avro.Schema;

/** The checked-in schemas and records of format 1. */
final class Format1 {
  private Format1() {}

  static byte[] file(String name) {
    try (InputStream in = Format1.class.getResourceAsStream("format1/" + name)) {
      return requireNonNull(in, name).readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static byte[] record(RecordType type) {
    return file(type.schema().getName() + ".bin");
  }

  static Schema schema(RecordType type) {
    return new Schema.Parser().parse(new String(file(type.schema().getName() + ".avsc"), UTF_8));
  }
}
