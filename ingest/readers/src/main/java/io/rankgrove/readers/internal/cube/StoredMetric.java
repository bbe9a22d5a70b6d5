package io.rankgrove.readers.internal.cube;

import io.rankgrove.readers.internal.Slice;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/**
 * One metric's two members. The index's 1 gives the byte order of both.
 *
 * <pre>
 * index  CUBEX.INDEX | i32 1 | u16 version | u8 format | if sparse: u32 n, n positions of u32
 * data   CUBEX.DATA  | n rows, of a value per location
 *     or ZCUBEX.DATA | i64 n | n of (i64 plain offset, i64 offset, i64 size) | a zlib stream a row
 * </pre>
 */
final class StoredMetric {
  private static final String INDEX_MARKER = "CUBEX.INDEX";
  private static final String PLAIN_MARKER = "CUBEX.DATA";
  private static final String COMPRESSED_MARKER = "ZCUBEX.DATA";
  private static final int FORMAT_AT = 17;
  private static final int SPARSE = 1;
  private static final int DENSE = 3;
  private static final int TABLE_AT = COMPRESSED_MARKER.length() + Long.BYTES;
  private static final int TABLE_ENTRY_BYTES = 3 * Long.BYTES;

  final Anchor.Definition definition;
  final ValueType type;

  private final Slice data;
  private final ByteOrder order;
  private final int pathCount;
  private final long rowBytes;
  private final int[] pathOfRow;

  /** Where each compressed row lies; null if they are plain. */
  private final @Nullable ByteBuffer table;

  StoredMetric(Anchor anchor, Anchor.Definition definition, ValueType type, Slice index, Slice data)
      throws IOException {
    this.definition = definition;
    this.type = type;
    this.data = data;
    order = byteOrder(index);
    pathCount = anchor.tree().size();
    rowBytes = (long) anchor.locations().size() * type.bytes;
    pathOfRow = readIndex(index, order, anchor.pathsInStoredOrder(definition.inclusive()));
    if (data.has(0, COMPRESSED_MARKER)) {
      long rows = data.read(COMPRESSED_MARKER.length(), 8, "the row count").order(order).getLong();
      if (rows != pathOfRow.length) {
        throw data.problem(
            COMPRESSED_MARKER.length(),
            "it has %d rows, but its index lists %d".formatted(rows, pathOfRow.length));
      }
      table = data.read(TABLE_AT, rows, TABLE_ENTRY_BYTES, "the table of rows").order(order);
    } else if (data.has(0, PLAIN_MARKER)) {
      table = null;
      long expected = PLAIN_MARKER.length() + pathOfRow.length * rowBytes;
      if (data.size() != expected) {
        throw data.problem(
            data.size(),
            "it ends here, but %d rows of %d locations end at byte %d"
                .formatted(pathOfRow.length, anchor.locations().size(), expected));
      }
    } else {
      throw data.problem(0, "it starts with neither CUBEX.DATA nor ZCUBEX.DATA");
    }
  }

  /** Sets the call paths that have a row. */
  void markListed(BitSet paths) {
    Arrays.stream(pathOfRow).forEach(paths::set);
  }

  /** For each location id, a value per call path. A path without a row has zeros. */
  double[][] read(int[] locations) throws IOException {
    int first = Arrays.stream(locations).min().orElseThrow();
    int last = Arrays.stream(locations).max().orElseThrow();
    double[][] values = new double[locations.length][pathCount];
    for (int row = 0; row < pathOfRow.length; row++) {
      ByteBuffer part = readRow(row, (long) first * type.bytes, (last + 1 - first) * type.bytes);
      part.order(order);
      for (int i = 0; i < values.length; i++) {
        values[i][pathOfRow[row]] = type.get(part, locations[i] - first);
      }
    }
    return values;
  }

  private ByteBuffer readRow(int row, long from, int length) throws IOException {
    if (table == null) {
      return data.read(PLAIN_MARKER.length() + row * rowBytes + from, length, "a row");
    }
    long offset = TABLE_AT + table.limit() + table.getLong(row * TABLE_ENTRY_BYTES + Long.BYTES);
    long size = table.getLong(row * TABLE_ENTRY_BYTES + 2 * Long.BYTES);
    if (size == 0) {
      return ByteBuffer.allocate(length);
    }
    byte[] stored = data.read(offset, size, "a compressed row").array();
    try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(stored))) {
      in.skipNBytes(from);
      byte[] part = in.readNBytes(length);
      // Reading the last locations reaches the stream's end, where its checksum is verified.
      if (part.length < length || (from + length == rowBytes && in.read() >= 0)) {
        throw data.problem(offset, "the compressed row does not hold a value per location");
      }
      return ByteBuffer.wrap(part);
    } catch (IOException e) {
      throw data.problem(offset, "the compressed row is corrupt");
    }
  }

  private static ByteOrder byteOrder(Slice index) throws IOException {
    if (!index.has(0, INDEX_MARKER)) {
      throw index.problem(0, "it does not start with " + INDEX_MARKER);
    }
    int one = index.read(INDEX_MARKER.length(), Integer.BYTES, "the header").getInt();
    if (one != 1 && Integer.reverseBytes(one) != 1) {
      throw index.problem(INDEX_MARKER.length(), "the mark of the byte order is not 1");
    }
    return one == 1 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
  }

  private static int[] readIndex(Slice index, ByteOrder order, int[] paths) throws IOException {
    int format = index.read(FORMAT_AT, 1, "the header").get();
    if (format == DENSE) {
      return paths;
    }
    if (format != SPARSE) {
      throw index.problem(FORMAT_AT, "the index format " + format + " is neither sparse nor dense");
    }
    int rows = index.read(FORMAT_AT + 1, Integer.BYTES, "the row count").order(order).getInt();
    int listAt = FORMAT_AT + 1 + Integer.BYTES;
    ByteBuffer positions = index.read(listAt, rows, Integer.BYTES, "the list of rows").order(order);
    BitSet listed = new BitSet();
    int[] pathOfRow = new int[rows];
    for (int row = 0; row < rows; row++) {
      int position = positions.getInt();
      if (position < 0 || position >= paths.length || listed.get(position)) {
        throw index.problem(
            listAt + (long) row * Integer.BYTES,
            "the position %d is repeated or not among the %d call paths"
                .formatted(position, paths.length));
      }
      listed.set(position);
      pathOfRow[row] = paths[position];
    }
    return pathOfRow;
  }
}
