package io.rankgrove.merge.internal.store;

import io.rankgrove.merge.internal.store.StoreView.Cursor;
import io.rankgrove.model.Layer;
import io.rankgrove.model.internal.merge.CaptureWindow;
import io.rankgrove.model.internal.merge.JobProgress;
import io.rankgrove.model.internal.read.RangePart;
import io.rankgrove.model.time.Track;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Reads the time ranges of a job out of a scan of their blocks. */
public record RangeScan(
    StoreKeys keys,
    JobProgress progress,
    List<CaptureWindow> captures,
    Set<Layer> hidden,
    Cursor blocks)
    implements RangePart {
  @Override
  public void forEachBlock(Consumer<Block> action) {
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
    blocks.close();
  }
}
