package io.rankgrove.schemas.internal;

import io.rankgrove.model.Counters;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.internal.history.HistoryExtent;
import io.rankgrove.model.internal.saved.SavedPiece;
import java.util.List;

/**
 * The pieces of a saved job in Avro's binary encoding: the number of the kind, then its fields. A
 * fragment or ranges are bytes in single-object encoding, as on the topic. A later format adds
 * kinds and changes none, since pieces also lie in the topic.
 *
 * <pre>
 * 0 header   job, savedMs, startedMs, updatedMs, stalled, applied, repeated, rejected
 * 1 totals   layer, fragment
 * 2 extent   firstMs, newestMs, partial
 * 3 window   startMs, layer, fragment
 * 4 ranges   resolutionNs, coarseUntilNs, ranges
 * 5 sender   heardMs, stayedNs, life, fragment
 * </pre>
 */
public final class SavedPieceCodec {
  private enum Kind {
    HEADER,
    TOTALS,
    EXTENT,
    WINDOW,
    RANGES,
    SENDER
  }

  private static final List<Kind> KINDS = List.of(Kind.values());

  private SavedPieceCodec() {}

  static byte[] encode(SavedPiece piece) {
    if (piece instanceof SavedPiece.Header header) {
      return start(Kind.HEADER)
          .writeString(header.job())
          .writeLong(header.savedMs())
          .writeLong(header.startedMs())
          .writeLong(header.updatedMs())
          .writeBoolean(header.stalled())
          .writeLong(header.counters().applied())
          .writeLong(header.counters().repeated())
          .writeLong(header.counters().rejected())
          .toBytes();
    }
    if (piece instanceof SavedPiece.Totals totals) {
      return finish(start(Kind.TOTALS).writeLong(totals.layer()), totals.fragment());
    }
    if (piece instanceof SavedPiece.Extent extent) {
      return start(Kind.EXTENT)
          .writeLong(extent.extent().firstMs())
          .writeLong(extent.extent().newestMs())
          .writeBoolean(extent.extent().partial())
          .toBytes();
    }
    if (piece instanceof SavedPiece.WindowSums sums) {
      return finish(
          start(Kind.WINDOW).writeLong(sums.startMs()).writeLong(sums.layer()), sums.fragment());
    }
    if (piece instanceof SavedPiece.Ranges ranges) {
      return start(Kind.RANGES)
          .writeLong(ranges.resolutionNs())
          .writeLong(ranges.coarseUntilNs())
          .writeBytes(RangesCodec.encode(ranges.ranges()))
          .toBytes();
    }
    SavedPiece.SenderState state = (SavedPiece.SenderState) piece;
    return finish(
        start(Kind.SENDER)
            .writeLong(state.heardMs())
            .writeLong(state.stayedNs())
            .writeBoolean(state.life()),
        state.fragment());
  }

  /** Throws {@link InvalidFragmentException} for any bytes that are not a well-formed piece. */
  public static SavedPiece decode(byte[] bytes, FragmentDecoder fragments) {
    AvroReader in = new AvroReader(bytes);
    SavedPiece piece =
        switch (in.readEnum(KINDS)) {
          case HEADER ->
              new SavedPiece.Header(
                  in.readString(),
                  in.readLong(),
                  in.readLong(),
                  in.readLong(),
                  in.readBoolean(),
                  new Counters(in.readLong(), in.readLong(), in.readLong()));
          case TOTALS -> new SavedPiece.Totals(in.readLong(), fragments.decode(in.readBytes()));
          case EXTENT ->
              new SavedPiece.Extent(
                  new HistoryExtent(in.readLong(), in.readLong(), in.readBoolean()));
          case WINDOW ->
              new SavedPiece.WindowSums(
                  in.readLong(), in.readLong(), fragments.decode(in.readBytes()));
          case RANGES ->
              new SavedPiece.Ranges(
                  in.readLong(), in.readLong(), RangesCodec.decode(in.readBytes()));
          case SENDER ->
              new SavedPiece.SenderState(
                  in.readLong(), in.readLong(), in.readBoolean(), fragments.decode(in.readBytes()));
        };
    in.expectEnd();
    return piece;
  }

  /** Whether it is the header or a sender, which tell one job from another. */
  public static boolean isDescription(byte[] piece) {
    Kind kind = new AvroReader(piece).readEnum(KINDS);
    return kind == Kind.HEADER || kind == Kind.SENDER;
  }

  private static AvroWriter start(Kind kind) {
    return new AvroWriter().writeInt(kind.ordinal());
  }

  private static byte[] finish(AvroWriter out, Fragment fragment) {
    return out.writeBytes(FragmentEncoder.encode(fragment)).toBytes();
  }
}
