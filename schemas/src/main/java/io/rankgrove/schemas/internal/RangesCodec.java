package io.rankgrove.schemas.internal;

import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.model.Sender;
import io.rankgrove.model.SequenceStamp;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.model.time.Track;
import io.rankgrove.model.time.Window;
import java.util.List;

/** Writes and reads {@code Ranges.avsc}. */
public final class RangesCodec {
  private RangesCodec() {}

  /** One record, however large. {@link InputRecords#of(TimeRanges)} splits first. */
  public static byte[] encode(TimeRanges ranges) {
    return encodePart(ranges).bytes();
  }

  static EncodedPart encodePart(TimeRanges ranges) {
    AvroWriter out =
        RecordType.RANGES
            .start()
            .writeString(ranges.job())
            .writeInt(ranges.rank())
            .writeInt(ranges.thread())
            .writeString(ranges.source())
            .writeLong(ranges.sequence());
    EncodedPart.Slot slot = EncodedPart.Slot.write(out, RecordType.RANGES, ranges.stamp());
    out.writeBoolean(ranges.stamp().cumulative())
        .writeLong(ranges.window().startNs())
        .writeLong(ranges.window().endNs());
    return new EncodedPart(
        out.writeList(ranges.tracks(), track -> write(out, track)).toBytes(), slot);
  }

  /** Throws {@link InvalidFragmentException} for any bytes that are not well-formed ranges. */
  public static TimeRanges decode(byte[] record) {
    AvroReader in = RecordType.RANGES.open(record);
    String job = in.readString();
    int rank = in.readInt();
    int thread = in.readInt();
    Sender sender = new Sender(in.readString(), rank, thread);
    SequenceStamp stamp =
        new SequenceStamp(sender, in.readLong(), in.readInt(), in.readInt(), in.readBoolean());
    Window window = new Window(in.readLong(), in.readLong());
    List<Track> tracks = in.readList(() -> readTrack(in));
    in.expectEnd();
    return new TimeRanges(job, stamp, window, tracks);
  }

  private static void write(AvroWriter out, Track track) {
    int size = track.size();
    out.writeString(track.category())
        .writeString(track.stream())
        .writeItems(size, i -> out.writeLong(track.startNs(i)))
        .writeItems(size, i -> out.writeLong(track.endNs(i)));
    writeWeightsAndNames(out, track);
  }

  /** The fields of a track that follow its times. */
  public static void writeWeightsAndNames(AvroWriter out, Track track) {
    out.writeItems(track.isWeighted() ? track.size() : 0, i -> out.writeDouble(track.weight(i)))
        .writeList(track.names(), out::writeString)
        .writeItems(
            track.names().size() > 1 ? track.size() : 0, i -> out.writeInt(track.nameIndex(i)));
  }

  private static Track readTrack(AvroReader in) {
    return new Track(
        in.readString(),
        in.readString(),
        in.readLongs(),
        in.readLongs(),
        in.readDoubles(),
        in.readList(in::readString),
        in.readInts());
  }
}
