package io.rankgrove.merge.internal.store;

import io.rankgrove.model.Sender;
import io.rankgrove.model.internal.merge.CaptureWindow;
import io.rankgrove.model.internal.merge.RangeLedger;
import io.rankgrove.model.time.Track;
import io.rankgrove.model.time.Window;
import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.AvroWriter;
import io.rankgrove.schemas.internal.RangesCodec;
import java.util.List;

/** Time ranges and what describes them, as they are stored and as they pass between instances. */
public final class RangeCodec {
  private RangeCodec() {}

  /** A start is its distance from the one before, and an end from its start, to save bytes. */
  public static AvroWriter writeTracks(AvroWriter out, List<Track> tracks) {
    return out.writeList(
        tracks,
        track -> {
          out.writeString(track.category()).writeString(track.stream()).writeInt(track.size());
          for (int i = 0; i < track.size(); i++) {
            out.writeLong(track.startNs(i) - (i == 0 ? 0 : track.startNs(i - 1)))
                .writeLong(track.endNs(i) - track.startNs(i));
          }
          RangesCodec.writeWeightsAndNames(out, track);
        });
  }

  public static List<Track> readTracks(AvroReader in) {
    return in.readList(() -> readTrack(in));
  }

  public static AvroWriter writeCaptures(AvroWriter out, List<CaptureWindow> captures) {
    return out.writeList(
        captures,
        capture -> {
          Sender sender = capture.sender();
          out.writeString(sender.source()).writeInt(sender.rank()).writeInt(sender.thread());
          write(out, capture.window())
              .writeLong(capture.resolutionNs())
              .writeLong(capture.coarseUntilNs());
        });
  }

  public static List<CaptureWindow> readCaptures(AvroReader in) {
    return in.readList(
        () ->
            new CaptureWindow(
                new Sender(in.readString(), in.readInt(), in.readInt()),
                readWindow(in),
                in.readLong(),
                in.readLong()));
  }

  /** Its sender is in the key. */
  static byte[] encode(RangeLedger ledger) {
    AvroWriter out = StoredFormat.start().writeBytes(LedgerCodec.encode(ledger.sequences));
    return out.writeList(
            ledger.windows.entrySet(),
            layer -> write(out.writeLong(layer.getKey()), layer.getValue()))
        .writeLong(ledger.nextBlock)
        .writeLong(ledger.recentCost)
        .writeLong(ledger.resolutionNs)
        .writeLong(ledger.archivedUntilNs)
        .toBytes();
  }

  static RangeLedger decodeLedger(Sender sender, byte[] value) {
    AvroReader in = StoredFormat.open(value);
    RangeLedger ledger = new RangeLedger(LedgerCodec.decode(sender, in.readBytes()));
    in.forEachItem(() -> ledger.windows.put(in.readLong(), readWindow(in)));
    ledger.nextBlock = in.readLong();
    ledger.recentCost = in.readLong();
    ledger.resolutionNs = in.readLong();
    ledger.archivedUntilNs = in.readLong();
    return ledger;
  }

  private static Track readTrack(AvroReader in) {
    String category = in.readString();
    String stream = in.readString();
    long[] starts = new long[in.readCount(2)];
    long[] ends = new long[starts.length];
    for (int i = 0; i < starts.length; i++) {
      starts[i] = (i == 0 ? 0 : starts[i - 1]) + in.readLong();
      ends[i] = starts[i] + in.readLong();
    }
    return new Track(
        category,
        stream,
        starts,
        ends,
        in.readDoubles(),
        in.readList(in::readString),
        in.readInts());
  }

  private static AvroWriter write(AvroWriter out, Window window) {
    return out.writeLong(window.startNs()).writeLong(window.endNs());
  }

  private static Window readWindow(AvroReader in) {
    return new Window(in.readLong(), in.readLong());
  }
}
