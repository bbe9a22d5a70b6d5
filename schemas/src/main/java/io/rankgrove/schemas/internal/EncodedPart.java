package io.rankgrove.schemas.internal;

import io.rankgrove.model.SequenceStamp;
import java.nio.ByteBuffer;

/** An encoded fragment or record of ranges, which can be given another place among parts. */
public record EncodedPart(byte[] bytes, Slot slot) {
  /** Within a source and sequence, the records of one group are parts of one whole. */
  public record Group(RecordType type, int rank, int thread) {}

  /** The bytes at which a record has its {@code part} and {@code partCount}. */
  public record Slot(Group group, int start, int end) {
    /** Writes the two fields. */
    static Slot write(AvroWriter out, RecordType type, SequenceStamp stamp) {
      int start = out.size();
      out.writeInt(stamp.part()).writeInt(stamp.partCount());
      return new Slot(
          new Group(type, stamp.sender().rank(), stamp.sender().thread()), start, out.size());
    }

    public byte[] renumber(byte[] record, int part, int partCount) {
      return splice(record, start, end, new AvroWriter().writeInt(part).writeInt(partCount));
    }
  }

  /** The record with other bytes in place of some. */
  static byte[] splice(byte[] record, int start, int end, AvroWriter other) {
    return ByteBuffer.allocate(record.length - (end - start) + other.size())
        .put(record, 0, start)
        .put(other.toBytes())
        .put(record, end, record.length - end)
        .array();
  }
}
