package io.rankgrove.readers.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rankgrove.model.BadInputException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;

/**
 * A named stretch of a binary file. Offsets and lengths come from the file itself, so each is
 * checked before anything is allocated for it.
 *
 * @param name what to call it in messages; empty for a whole file
 */
public record Slice(FileChannel file, String name, long start, long size) {
  private static final int MAX_READ = Integer.MAX_VALUE - 16;

  public static Slice of(FileChannel file, String name) throws IOException {
    return new Slice(file, name, 0, file.size());
  }

  /** Refuses an array of this many items that does not lie within the slice. */
  public void check(long offset, long count, long itemBytes, String what) {
    if (offset < 0 || count < 0 || offset > size || count > (size - offset) / itemBytes) {
      throw problem(
          offset,
          "%s would pass the end, at byte %d; the file is cut short or corrupt"
              .formatted(what, size));
    }
  }

  /** Reads an array, as little-endian. */
  public ByteBuffer read(long offset, long count, long itemBytes, String what) throws IOException {
    check(offset, count, itemBytes, what);
    if (count * itemBytes > MAX_READ) {
      throw problem(offset, what + " would take more than 2 GiB");
    }
    ByteBuffer bytes = ByteBuffer.allocate((int) (count * itemBytes));
    while (bytes.hasRemaining()) {
      if (file.read(bytes, start + offset + bytes.position()) < 0) {
        throw new EOFException();
      }
    }
    return bytes.flip().order(ByteOrder.LITTLE_ENDIAN);
  }

  public ByteBuffer read(long offset, long length, String what) throws IOException {
    return read(offset, length, 1, what);
  }

  /** Whether these characters, a byte each, stand at the offset. */
  public boolean has(long offset, String marker) throws IOException {
    return offset >= 0
        && marker.length() <= size - offset
        && read(offset, marker.length(), "a marker").equals(ISO_8859_1.encode(marker));
  }

  public BadInputException problem(long offset, String cause) {
    String place = (name.isEmpty() ? "" : name + ", ") + "byte " + Long.toUnsignedString(offset);
    return ReadErrors.at(place, cause);
  }
}
