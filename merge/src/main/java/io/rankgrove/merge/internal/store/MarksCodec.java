package io.rankgrove.merge.internal.store;

import io.rankgrove.model.internal.history.HistoryExtent;
import io.rankgrove.model.internal.read.PartMarks;
import io.rankgrove.model.internal.read.PartMarks.OpenRegion;
import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.AvroWriter;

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
    write(out, marks.history());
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
        readExtent(in));
  }

  public static AvroWriter write(AvroWriter out, HistoryExtent extent) {
    return out.writeLong(extent.firstMs())
        .writeLong(extent.newestMs())
        .writeBoolean(extent.partial());
  }

  public static HistoryExtent readExtent(AvroReader in) {
    return new HistoryExtent(in.readLong(), in.readLong(), in.readBoolean());
  }
}
