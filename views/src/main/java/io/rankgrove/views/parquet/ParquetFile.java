package io.rankgrove.views.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/**
 * Streams a table as Parquet, holding one row group at a time. Apache's own writer needs Hadoop, so
 * only its Thrift structures are used.
 */
public final class ParquetFile {
  public static final String CONTENT_TYPE = "application/vnd.apache.parquet";

  private static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);
  private static final int ROW_GROUP_BYTES = 8 << 20;

  private final List<ColumnWriter> columns = new ArrayList<>();
  private final List<RowGroup> groups = new ArrayList<>();
  private final OutputStream out;
  private long offset = MAGIC.length;

  private ParquetFile(List<TableColumn> table, int rows, OutputStream out) {
    this.out = out;
    // Readers find a column by its name, and a metric may be called "depth".
    Set<String> taken = new HashSet<>();
    for (TableColumn column : table) {
      String name = column.name();
      while (!taken.add(name)) {
        name += "_";
      }
      columns.add(new ColumnWriter(name, column, rows));
    }
  }

  /** NaN is written as null. Flushes, and leaves the stream open. */
  public static void write(
      List<TableColumn> table, int rows, Map<String, String> metadata, OutputStream out)
      throws IOException {
    ParquetFile file = new ParquetFile(table, rows, out);
    out.write(MAGIC);
    for (int row = 0; row < rows; ) {
      row += file.writeGroup(row, rows);
    }
    file.writeFooter(rows, metadata);
    out.flush();
  }

  /** Returns how many rows it has. */
  private int writeGroup(int firstRow, int rows) throws IOException {
    int row = firstRow;
    for (long held = 0; row < rows && held < ROW_GROUP_BYTES; row++) {
      held = 0;
      for (ColumnWriter column : columns) {
        column.add(row);
        held += column.heldBytes();
      }
    }
    List<ColumnChunk> chunks = new ArrayList<>();
    long plainBytes = 0;
    for (ColumnWriter column : columns) {
      ColumnChunk chunk = column.writePage(out, offset);
      chunks.add(chunk);
      offset += chunk.getMeta_data().getTotal_compressed_size();
      plainBytes += chunk.getMeta_data().getTotal_uncompressed_size();
    }
    groups.add(new RowGroup(chunks, plainBytes, row - firstRow));
    return row - firstRow;
  }

  private void writeFooter(int rows, Map<String, String> metadata) throws IOException {
    List<SchemaElement> schema = new ArrayList<>();
    schema.add(new SchemaElement("schema").setNum_children(columns.size()));
    columns.forEach(column -> schema.addAll(column.schema()));
    FileMetaData file = new FileMetaData(1, schema, rows, groups).setCreated_by("rankgrove");
    metadata.forEach((key, text) -> file.addToKey_value_metadata(new KeyValue(key).setValue(text)));
    ByteArrayOutputStream footer = new ByteArrayOutputStream();
    Util.writeFileMetaData(file, footer);
    footer.writeTo(out);
    out.write(
        ByteBuffer.allocate(Integer.BYTES + MAGIC.length)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(footer.size())
            .put(MAGIC)
            .array());
  }
}
