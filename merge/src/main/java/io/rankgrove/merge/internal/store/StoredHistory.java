package io.rankgrove.merge.internal.store;

import io.rankgrove.merge.internal.store.StoreKeys.Kind;
import io.rankgrove.model.Layer;
import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.history.HistoryExtent;
import io.rankgrove.model.internal.history.HistoryStorage;
import io.rankgrove.model.internal.tree.Cells;
import java.util.List;

/** The windows of one job of one partition. It lives and is dropped with its {@link StoredJob}. */
final class StoredHistory implements HistoryStorage {
  private final TaskStore store;
  private final StoreKeys keys;
  private final Blocks blocks;
  private final List<Metric> metrics;
  private HistoryExtent extent;

  /** The list of metrics is the job's own, and grows with it. */
  StoredHistory(TaskStore store, Blocks blocks, String job, List<Metric> metrics) {
    this.store = store;
    this.metrics = metrics;
    keys = new StoreKeys(job);
    this.blocks = blocks;
    byte[] value = store.get(keys.all(Kind.EXTENT));
    extent = value == null ? HistoryExtent.NONE : MarksCodec.readExtent(StoredFormat.open(value));
  }

  @Override
  public HistoryExtent extent() {
    return extent;
  }

  @Override
  public void saveExtent(HistoryExtent changed) {
    extent = changed;
    store.put(keys.all(Kind.EXTENT), MarksCodec.write(StoredFormat.start(), changed).toBytes());
  }

  @Override
  public void addCells(Layer layer, int metricId, Cells cells) {
    Blocks.split(
        cells,
        (slice, block) ->
            blocks.add(
                keys.block(Kind.WINDOW, layer, metricId, block),
                slice,
                metrics.get(metricId).combine()));
  }

  @Override
  public void moveWindow(int from, int to) {
    store.forEach(
        keys.numbered(Kind.WINDOW, from),
        (key, block) -> {
          Layer layer = keys.layerOf(key);
          addCells(
              new Layer(to, layer.thread(), layer.number()),
              keys.metricOf(key),
              CellsCodec.decode(block));
          store.put(key, null);
        });
  }
}
