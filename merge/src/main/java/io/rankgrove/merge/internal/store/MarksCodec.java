package io.rankgrove.merge.internal.store;

import io.rankgrove.model.internal.history.HistoryExtent;
import io.rankgrove.model.internal.read.PartMarks;
import io.rankgrove.model.internal.read.PartMarks.OpenRegion;
import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.AvroWriter;
import io.rankgrove.schemas.internal.ModelCodec;

/** Open regions and the extent of a history, in Avro's binary encoding. */
public final class MarksCodec {
  private MarksCodec() {}

  public static void write(AvroWriter out, PartMarks marks) {
    out.writeList(
        marks.open(),
        open ->
            out.writeInt(open.rank())
                .writeInt(open.thread())
                .writeInt(open.node())
                .writeLong(open.stayedNs())
                .writeLong(open.heardMs())
                .writeString(open.call()));
    ModelCodec.writeExtent(out, marks.history());
  }

  public static PartMarks read(AvroReader in) {
    return new PartMarks(
        in.readList(
            () ->
                new OpenRegion(
                    in.readInt(),
                    in.readInt(),
                    in.readInt(),
                    in.readLong(),
                    in.readLong(),
                    in.readString())),
        ModelCodec.readExtent(in));
  }

  public static byte[] encode(HistoryExtent extent) {
    return ModelCodec.writeExtent(StoredFormat.start(), extent).toBytes();
  }

  /** Format 1 has no history of single ranks. */
  public static HistoryExtent decodeExtent(byte[] value) {
    AvroReader in = StoredFormat.open(value);
    return StoredFormat.versionOf(value) == 1
        ? HistoryExtent.withoutRanks(in.readLong(), in.readLong(), in.readBoolean())
        : ModelCodec.readExtent(in);
  }
}
