package io.rankgrove.merge.internal.store;

import io.rankgrove.merge.internal.store.StoreView.Cursor;
import io.rankgrove.model.Layer;
import io.rankgrove.model.internal.files.CountedSources;
import io.rankgrove.model.internal.merge.CaptureWindow;
import io.rankgrove.model.internal.merge.JobProgress;
import io.rankgrove.model.internal.merge.RangeLedger;
import io.rankgrove.model.internal.read.RangePart;
import io.rankgrove.model.time.Track;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Reads the time ranges of a job out of scans that are of one commit. */
record RangeScan(
    StoreKeys keys,
    JobProgress progress,
    List<RangeLedger> ledgers,
    CountedSources counted,
    Cursor blocks,
    Runnable closeScans)
    implements RangePart {
  static List<RangeLedger> readLedgers(StoreKeys keys, Cursor cursor) {
    List<RangeLedger> ledgers = new ArrayList<>();
    cursor.forEachRemaining(
        (key, value) -> ledgers.add(RangeCodec.decodeLedger(keys.senderOf(key), value)));
    return ledgers;
  }

  @Override
  public List<CaptureWindow> captures() {
    return counted.captures(ledgers);
  }

  @Override
  public void forEachBlock(Consumer<Block> action) {
    Set<Layer> hidden = counted.hiddenRangeLayers(ledgers);
    blocks.forEachRemaining(
        (key, value) -> {
          Layer layer = keys.layerOf(key);
          if (!hidden.contains(layer)) {
            List<Track> tracks = RangeCodec.readTracks(StoredFormat.open(value));
            action.accept(new Block(layer.rank(), layer.thread(), tracks));
          }
        });
  }

  @Override
  public void close() {
    closeScans.run();
  }
}
