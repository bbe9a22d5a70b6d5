package io.rankgrove.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.CodedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.zip.GZIPOutputStream;

/** Writes small protocol buffers: a pprof profile of one function, and requests around it. */
final class Pprof {
  private Pprof() {}

  /** Takes the sample types and their values as in {@code cpu/nanoseconds=5}. */
  static byte[] of(long timeNs, long durationNs, String... values) throws IOException {
    ByteArrayOutputStream profile = new ByteArrayOutputStream();
    ByteArrayOutputStream sample = new ByteArrayOutputStream();
    profile.writeBytes(join(field(6, ""), field(6, "work")));
    for (int i = 0; i < values.length; i++) {
      List<String> parts = List.of(values[i].split("[/=]", -1));
      profile.writeBytes(join(field(6, parts.get(0)), field(6, parts.get(1))));
      profile.writeBytes(field(1, field(1, 2L + 2L * i), field(2, 3L + 2L * i)));
      sample.writeBytes(field(2, Long.parseLong(parts.get(2))));
    }
    return join(
        profile.toByteArray(),
        field(2, field(1, 1), sample.toByteArray()),
        field(4, field(1, 1), field(4, field(1, 1))),
        field(5, field(1, 1), field(2, 1)),
        field(9, timeNs),
        field(10, durationNs));
  }

  /** A request with one series, whose labels are given as {@code name=value}. */
  static byte[] pushRequest(byte[] profile, String id, String... labels) throws IOException {
    byte[] series = field(2, field(1, gzip(profile)), field(2, id));
    for (String label : labels) {
      String[] pair = label.split("=", 2);
      series = join(series, field(1, field(1, pair[0]), field(2, pair[1])));
    }
    return field(1, series);
  }

  /** With zeros in a field that no reader knows. */
  static byte[] padded(byte[] profile, int zeros) throws IOException {
    return join(profile, field(99, new byte[zeros]));
  }

  static byte[] gzip(byte[] content) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
      out.write(content);
    }
    return packed.toByteArray();
  }

  static byte[] join(byte[]... parts) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    List.of(parts).forEach(all::writeBytes);
    return all.toByteArray();
  }

  private static byte[] field(int number, String text) throws IOException {
    return field(number, text.getBytes(UTF_8));
  }

  private static byte[] field(int number, byte[]... content) throws IOException {
    byte[] value = join(content);
    byte[] field = new byte[CodedOutputStream.computeByteArraySize(number, value)];
    CodedOutputStream.newInstance(field).writeByteArray(number, value);
    return field;
  }

  private static byte[] field(int number, long value) throws IOException {
    byte[] field = new byte[CodedOutputStream.computeInt64Size(number, value)];
    CodedOutputStream.newInstance(field).writeInt64(number, value);
    return field;
  }
}
