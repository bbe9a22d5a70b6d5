package io.rankgrove.schemas.internal;

import io.rankgrove.model.Counters;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.internal.history.HistoryExtent;
import io.rankgrove.model.internal.saved.SavedPiece;
import io.rankgrove.model.internal.tree.Cells;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * The pieces of a saved job in Avro's binary encoding: the number of the kind, then its fields. A
 * fragment or ranges are bytes in single-object encoding, as on the topic. A later format adds
 * kinds and changes none, since pieces also lie in the topic.
 *
 * <pre>
 * 0 header   job, savedMs, startedMs, updatedMs, stalled, applied, repeated, rejected
 * 1 totals   layer, fragment
 * 2 extent   firstMs, newestMs, partial, of a history that has only the sums
 * 3 window   startMs, layer, fragment
 * 4 ranges   resolutionNs, coarseUntilNs, ranges
 * 5 sender   heardMs, stayedNs, life, fragment
 * 6 extent   firstMs, newestMs, partial, ranksFromMs, pathLevel
 * 7 loads    startMs, thread, metric, cells
 * 8 paths    the fields of 6, metric, fragment, array of (startMs, cells)
 *
 * cells = array of gaps between ids, array of (field ordinal, array of doubles)
 * </pre>
 */
public final class SavedPieceCodec {
  private enum Kind {
    HEADER,
    TOTALS,
    EXTENT_OF_SUMS,
    WINDOW,
    RANGES,
    SENDER,
    EXTENT,
    LOADS,
    PATHS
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
      return ModelCodec.writeExtent(start(Kind.EXTENT), extent.extent()).toBytes();
    }
    if (piece instanceof SavedPiece.WindowLoads loads) {
      AvroWriter out = start(Kind.LOADS).writeLong(loads.startMs()).writeInt(loads.thread());
      ModelCodec.writeMetric(out, loads.metric());
      return writeCells(out, loads.loads()).toBytes();
    }
    if (piece instanceof SavedPiece.RankWindows paths) {
      AvroWriter out = ModelCodec.writeExtent(start(Kind.PATHS), paths.extent());
      ModelCodec.writeMetric(out, paths.metric());
      return out.writeBytes(FragmentEncoder.encode(paths.nodes()))
          .writeList(
              paths.windows(),
              window -> writeCells(out.writeLong(window.startMs()), window.cells()))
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
          case EXTENT_OF_SUMS ->
              new SavedPiece.Extent(
                  HistoryExtent.withoutRanks(in.readLong(), in.readLong(), in.readBoolean()));
          case EXTENT -> new SavedPiece.Extent(ModelCodec.readExtent(in));
          case LOADS ->
              new SavedPiece.WindowLoads(
                  in.readLong(), in.readInt(), ModelCodec.readMetric(in), readCells(in));
          case PATHS ->
              new SavedPiece.RankWindows(
                  ModelCodec.readExtent(in),
                  ModelCodec.readMetric(in),
                  fragments.decode(in.readBytes()),
                  in.readList(() -> new SavedPiece.RankWindow(in.readLong(), readCells(in))));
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

  private static AvroWriter writeCells(AvroWriter out, Cells cells) {
    int[] ids = cells.nodes();
    return out.writeItems(ids.length, i -> out.writeInt(i == 0 ? ids[0] : ids[i] - ids[i - 1]))
        .writeList(
            cells.fields().entrySet(),
            field -> out.writeInt(field.getKey().ordinal()).writeDoubles(field.getValue()));
  }

  private static Cells readCells(AvroReader in) {
    int[] ids = in.readInts();
    for (int i = 1; i < ids.length; i++) {
      ids[i] += ids[i - 1];
    }
    Map<Field, double[]> fields = new EnumMap<>(Field.class);
    in.forEachItem(() -> fields.put(in.readEnum(Field.ALL), in.readDoubles()));
    return new Cells(ids, fields);
  }

  private static AvroWriter start(Kind kind) {
    return new AvroWriter().writeInt(kind.ordinal());
  }

  private static byte[] finish(AvroWriter out, Fragment fragment) {
    return out.writeBytes(FragmentEncoder.encode(fragment)).toBytes();
  }
}
