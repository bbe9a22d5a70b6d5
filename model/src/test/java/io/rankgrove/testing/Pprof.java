package io.rankgrove.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Profiles in pprof's format with one sample, whose stack is one function. */
public final class Pprof {
  public static final long MB = 1_000_000;

  private Pprof() {}

  /** As Go writes its heap: what is in use, and what was allocated since the process began. */
  public static byte[] heap(long second, long inUse, long allocated) {
    return of("main", second, 0, Map.of("inuse_space", inUse, "alloc_space", allocated));
  }

  public static byte[] cpu(long second, long value) {
    return of("main", second, 10, Map.of("cpu", value));
  }

  public static byte[] of(String function, long second, long seconds, Map<String, Long> values) {
    List<String> strings = new ArrayList<>(List.of("", "count", function));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream sample = new ByteArrayOutputStream();
    new TreeMap<>(values)
        .forEach(
            (type, value) -> {
              out.writeBytes(message(1, number(1, strings.size()), number(2, 1)));
              strings.add(type);
              sample.writeBytes(number(2, value));
            });
    out.writeBytes(message(2, number(1, 1), sample.toByteArray()));
    out.writeBytes(message(4, number(1, 1), message(4, number(1, 1))));
    out.writeBytes(message(5, number(1, 1), number(2, 2)));
    strings.forEach(text -> out.writeBytes(message(6, text.getBytes(UTF_8))));
    out.writeBytes(number(9, second * 1_000_000_000));
    out.writeBytes(number(10, seconds * 1_000_000_000));
    return out.toByteArray();
  }

  private static byte[] number(int field, long value) {
    return varints(field << 3, value).toByteArray();
  }

  private static byte[] message(int field, byte[]... parts) {
    ByteArrayOutputStream out =
        varints(field << 3 | 2, Stream.of(parts).mapToInt(part -> part.length).sum());
    Stream.of(parts).forEach(out::writeBytes);
    return out.toByteArray();
  }

  private static ByteArrayOutputStream varints(long... numbers) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (long number : numbers) {
      long rest = number;
      for (; rest > 0x7f; rest >>>= 7) {
        out.write((int) (rest & 0x7f) | 0x80);
      }
      out.write((int) rest);
    }
    return out;
  }
}
