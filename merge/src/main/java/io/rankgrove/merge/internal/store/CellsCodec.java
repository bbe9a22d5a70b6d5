package io.rankgrove.merge.internal.store;

import io.rankgrove.model.Field;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.AvroWriter;
import java.util.EnumMap;
import java.util.Map;

/**
 * Packs cells.
 *
 * <pre>
 * nodes:  their count, then runs of ids as (gap since the last run, length)
 * fields: array of (field ordinal, narrow doubles)
 * </pre>
 */
public final class CellsCodec {
  private CellsCodec() {}

  /** Cells whose arrays belong to the caller. */
  public static Cells decode(byte[] value) {
    return read(StoredFormat.open(value));
  }

  public static void write(AvroWriter out, Cells cells) {
    int[] nodes = cells.nodes();
    out.writeInt(nodes.length);
    for (int from = 0, to = 0, next = 0; from < nodes.length; from = to) {
      while (to < nodes.length && nodes[to] - nodes[from] == to - from) {
        to++;
      }
      out.writeInt(nodes[from] - next).writeInt(to - from);
      next = nodes[to - 1] + 1;
    }
    out.writeList(
        cells.fields().entrySet(),
        field -> out.writeInt(field.getKey().ordinal()).writeNarrowDoubles(field.getValue()));
  }

  public static Cells read(AvroReader in) {
    int[] nodes = new int[in.readCount(Short.BYTES)];
    for (int filled = 0, next = 0; filled < nodes.length; ) {
      next += in.readInt();
      for (int end = filled + in.readInt(); filled < end; filled++) {
        nodes[filled] = next++;
      }
    }
    Map<Field, double[]> fields = new EnumMap<>(Field.class);
    in.forEachItem(() -> fields.put(in.readEnum(Field.ALL), in.readNarrowDoubles()));
    return new Cells(nodes, fields);
  }
}
