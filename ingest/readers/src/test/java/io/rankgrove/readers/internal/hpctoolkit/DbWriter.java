package io.rankgrove.readers.internal.hpctoolkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * Writes a file of format 4 from its leaves up; each method returns the offset of what it wrote.
 */
final class DbWriter {
  private final ByteBuffer bytes = ByteBuffer.allocate(4096).order(ByteOrder.LITTLE_ENDIAN);
  private final String kind;

  DbWriter(String kind) {
    this.kind = kind;
    bytes.put(("HPCTOOLKIT" + kind + "\4\0").getBytes(UTF_8)).position(0x90);
  }

  /** Fields of these widths in bytes, packed into one word from its low end. */
  static long pack(long... widthsAndValues) {
    long word = 0;
    long shift = 0;
    for (int i = 0; i < widthsAndValues.length; i += 2) {
      word |= widthsAndValues[i + 1] << shift;
      shift += Byte.SIZE * widthsAndValues[i];
    }
    return word;
  }

  long text(String text) {
    return append(out -> out.put(text.getBytes(UTF_8)).put((byte) 0));
  }

  long words(long... words) {
    return append(out -> Arrays.stream(words).forEach(out::putLong));
  }

  long append(Consumer<ByteBuffer> content) {
    long start = bytes.position();
    content.accept(bytes);
    bytes.position((bytes.position() + 7) / 8 * 8);
    return start;
  }

  void section(int number, long... header) {
    bytes.putLong(16 + 16 * number, 8L * header.length).putLong(24 + 16 * number, words(header));
  }

  void write(Path file) throws IOException {
    text("_" + kind + ".db");
    Files.write(file, Arrays.copyOf(bytes.array(), bytes.position() - 8));
  }
}
