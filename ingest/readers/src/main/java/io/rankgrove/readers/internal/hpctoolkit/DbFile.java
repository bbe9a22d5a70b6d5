package io.rankgrove.readers.internal.hpctoolkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.readers.internal.Slice;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * What the files of format 4 share. Numbers are little-endian, and a pointer is a file offset.
 *
 * <pre>
 * HPCTOOLKIT | kind: 4 bytes | u8 major | u8 minor | (u64 size, pointer) a section | ... | _kind.db
 * </pre>
 */
final class DbFile {
  private static final int MAJOR_VERSION = 4;
  private static final int VERSION_AT = 14;
  private static final int SECTIONS_AT = 16;
  private static final int LONGEST_TEXT = 1 << 20;

  final Slice bytes;

  private final Map<Long, String> texts = new HashMap<>();

  DbFile(FileChannel file, String kind) throws IOException {
    bytes = Slice.of(file, "");
    if (!bytes.has(0, "HPCTOOLKIT" + kind)) {
      throw bytes.problem(0, "it does not start with HPCTOOLKIT" + kind);
    }
    int major = Byte.toUnsignedInt(bytes.read(VERSION_AT, 1, "the version").get());
    if (major != MAJOR_VERSION) {
      throw bytes.problem(VERSION_AT, "it has format " + major + ", and only format 4 is known");
    }
    String footer = "_" + kind + ".db";
    if (!bytes.has(bytes.size() - footer.length(), footer)) {
      throw bytes.problem(
          bytes.size(),
          "it ends without " + footer + "; it was cut short or is still being written");
    }
  }

  /** The first bytes of the section with this place in the file's header. */
  ByteBuffer section(int number, int length, String what) throws IOException {
    long start = bytes.read(SECTIONS_AT + 16L * number + 8, 8, "the header").getLong();
    return bytes.read(start, length, what);
  }

  /** An array of structures, which later minor versions may have made longer than we know. */
  List<ByteBuffer> array(long start, long count, int stride, int known, String what)
      throws IOException {
    if (stride < known) {
      throw bytes.problem(
          start, "%s take %d bytes each, but need %d".formatted(what, stride, known));
    }
    ByteBuffer all = bytes.read(start, count, stride, what);
    return IntStream.range(0, (int) count)
        .mapToObj(i -> all.slice(i * stride, stride).order(ByteOrder.LITTLE_ENDIAN))
        .toList();
  }

  /** The text up to a NUL; empty for the pointer 0. */
  String text(long start) throws IOException {
    String known = start == 0 ? "" : texts.get(start);
    for (int length = 128; known == null; length *= 4) {
      bytes.check(start, 1, 1, "a name");
      byte[] part = bytes.read(start, Math.min(length, bytes.size() - start), "a name").array();
      int end = new String(part, ISO_8859_1).indexOf(0);
      if (end >= 0) {
        known = new String(part, 0, end, UTF_8);
        texts.put(start, known);
      } else if (length > LONGEST_TEXT) {
        throw bytes.problem(start, "a name has no end");
      }
    }
    return known;
  }

  static int u8(ByteBuffer structure, int at) {
    return Byte.toUnsignedInt(structure.get(at));
  }

  static int u16(ByteBuffer structure, int at) {
    return Short.toUnsignedInt(structure.getShort(at));
  }

  static long u32(ByteBuffer structure, int at) {
    return Integer.toUnsignedLong(structure.getInt(at));
  }
}
