package io.rankgrove.views.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * Collects one column of a row group, and writes it as one gzipped page.
 *
 * <pre>
 * page     repetition levels (for lists), definition levels, the values that are not null
 * levels   length:4 (count*2 level)*
 * </pre>
 */
final class ColumnWriter {
  /** The definition levels of a list's entries; a null list has 0. */
  private static final int EMPTY_LIST = 1;

  private static final int NULL_ITEM = 2;

  /** The header of such a run is one byte. */
  private static final int LONGEST_RUN = 63;

  private final String name;
  private final IntFunction<@Nullable Object> byRow;
  private final ByteArrayOutputStream repetitions = new ByteArrayOutputStream();
  private final ByteArrayOutputStream definitions = new ByteArrayOutputStream();
  private final ByteArrayOutputStream values = new ByteArrayOutputStream();
  private final BitSet booleans = new BitSet();
  private final byte[] number = new byte[Long.BYTES];
  private int booleanCount;
  private ParquetType type;
  private boolean holdsLists;

  /** Widens the column's type where its values need that. */
  ColumnWriter(String name, TableColumn column, int rows) {
    this.name = name;
    byRow = column.byRow();
    type = column.type();
    holdsLists = column.holdsLists();
    for (int row = 0; row < rows && type != ParquetType.TEXT; row++) {
      Object value = byRow.apply(row);
      holdsLists |= value instanceof List;
      for (Object item : items(value)) {
        type = type.with(item);
      }
    }
  }

  List<SchemaElement> schema() {
    if (!holdsLists) {
      return List.of(type.element(name));
    }
    return List.of(
        group(name, FieldRepetitionType.OPTIONAL)
            .setLogicalType(LogicalType.LIST(new ListType()))
            .setConverted_type(ConvertedType.LIST),
        group("list", FieldRepetitionType.REPEATED),
        type.element("element"));
  }

  void add(int row) {
    Object value = byRow.apply(row);
    if (!holdsLists) {
      addEntry(value, 0);
    } else if (value == null || items(value).isEmpty()) {
      repetitions.write(0);
      definitions.write(value == null ? 0 : EMPTY_LIST);
    } else {
      int repetition = 0;
      for (Object item : items(value)) {
        repetitions.write(repetition);
        addEntry(item, NULL_ITEM);
        repetition = 1;
      }
    }
  }

  long heldBytes() {
    return (long) repetitions.size() + definitions.size() + values.size();
  }

  /** Writes what has been added, at this offset of the file, and forgets it. */
  ColumnChunk writePage(OutputStream out, long offset) throws IOException {
    int entries = definitions.size();
    byte[] page = takePage();
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(compressed)) {
      gzip.write(page);
    }
    ByteArrayOutputStream header = new ByteArrayOutputStream();
    Util.writePageHeader(
        new PageHeader(PageType.DATA_PAGE, page.length, compressed.size())
            .setData_page_header(
                new DataPageHeader(entries, Encoding.PLAIN, Encoding.RLE, Encoding.RLE)),
        header);
    header.writeTo(out);
    compressed.writeTo(out);
    return new ColumnChunk(0)
        .setMeta_data(
            new ColumnMetaData(
                type.physical,
                List.of(Encoding.PLAIN, Encoding.RLE),
                schema().stream().map(SchemaElement::getName).toList(),
                CompressionCodec.GZIP,
                entries,
                (long) header.size() + page.length,
                (long) header.size() + compressed.size(),
                offset));
  }

  private void addEntry(@Nullable Object value, int levelOfNull) {
    if (value == null || (value instanceof Double real && real.isNaN())) {
      definitions.write(levelOfNull);
      return;
    }
    definitions.write(levelOfNull + 1);
    switch (type) {
      case BOOLEAN -> booleans.set(booleanCount++, (Boolean) value);
      case WHOLE -> littleEndian(((Number) value).longValue(), Long.BYTES, values);
      case REAL ->
          littleEndian(Double.doubleToLongBits(((Number) value).doubleValue()), Long.BYTES, values);
      default -> addWithLength(value.toString().getBytes(UTF_8), values);
    }
  }

  private byte[] takePage() throws IOException {
    ByteArrayOutputStream page = new ByteArrayOutputStream();
    if (holdsLists) {
      addWithLength(runsOf(repetitions.toByteArray()), page);
    }
    addWithLength(runsOf(definitions.toByteArray()), page);
    values.writeTo(page);
    page.write(Arrays.copyOf(booleans.toByteArray(), (booleanCount + Byte.SIZE - 1) / Byte.SIZE));
    List.of(repetitions, definitions, values).forEach(ByteArrayOutputStream::reset);
    booleans.clear();
    booleanCount = 0;
    return page.toByteArray();
  }

  private static byte[] runsOf(byte[] levels) {
    ByteArrayOutputStream runs = new ByteArrayOutputStream();
    int start = 0;
    for (int end = 1; end <= levels.length; end++) {
      if (end == levels.length || levels[end] != levels[start] || end - start == LONGEST_RUN) {
        runs.write(2 * (end - start));
        runs.write(levels[start]);
        start = end;
      }
    }
    return runs.toByteArray();
  }

  private void addWithLength(byte[] bytes, ByteArrayOutputStream out) {
    littleEndian(bytes.length, Integer.BYTES, out);
    out.writeBytes(bytes);
  }

  private void littleEndian(long bits, int bytes, ByteArrayOutputStream out) {
    for (int at = 0; at < bytes; at++) {
      number[at] = (byte) (bits >> (Byte.SIZE * at));
    }
    out.write(number, 0, bytes);
  }

  private static List<? extends @Nullable Object> items(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list;
    }
    return value == null ? List.of() : List.of(value);
  }

  private static SchemaElement group(String name, FieldRepetitionType repetition) {
    return new SchemaElement(name).setRepetition_type(repetition).setNum_children(1);
  }
}
