package io.rankgrove.merge.internal.active;

import io.rankgrove.merge.internal.active.PendingOffsets.Target;
import io.rankgrove.merge.internal.store.CellsCodec;
import io.rankgrove.merge.internal.store.HeapColumn;
import io.rankgrove.merge.internal.store.MarksCodec;
import io.rankgrove.merge.internal.store.StoreKeys;
import io.rankgrove.merge.internal.store.StoreKeys.Kind;
import io.rankgrove.merge.internal.store.StoreView;
import io.rankgrove.merge.internal.store.StoredFormat;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Layer;
import io.rankgrove.model.internal.history.HistoryExtent;
import io.rankgrove.model.internal.history.HistoryStorage;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.tree.Cells;
import java.util.Collection;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The windows of one job of one partition. What they have gained since their last checkpoint is on
 * the heap, and a reader adds it to what the store has.
 */
final class ActiveHistory extends Checkpoints.Unit implements HistoryStorage {
  /** A checkpoint writes them in one go, which must not hold up the other jobs. */
  private static final long LARGEST_BYTES = 8L << 20;

  private final ActiveJob job;
  private final PartitionState partition;
  private final SnapshotPins pins;
  private final StoreKeys keys;
  private final SortedMap<Layer, LayerSums> gains = new TreeMap<>();
  private HistoryExtent extent;
  private HistoryExtent storedExtent;
  private long heapBytes;

  ActiveHistory(ActiveJob job, PartitionState partition, SnapshotPins pins) {
    super(Target.HISTORY, ~job.name.hashCode());
    this.job = job;
    this.partition = partition;
    this.pins = pins;
    keys = job.stored.keys;
    extent = readExtent(partition.store, keys);
    storedExtent = extent;
  }

  static HistoryExtent readExtent(StoreView store, StoreKeys keys) {
    byte[] value = store.get(keys.all(Kind.EXTENT));
    return value == null ? HistoryExtent.NONE : MarksCodec.readExtent(StoredFormat.open(value));
  }

  @Override
  public HistoryExtent extent() {
    return extent;
  }

  @Override
  public void saveExtent(HistoryExtent changed) {
    extent = changed;
  }

  @Override
  public void addCells(Layer layer, int metricId, Cells cells) {
    LayerSums sums = gains.get(layer);
    long before = sums == null ? 0 : sums.heapBytes();
    if (sums == null) {
      sums = new LayerSums(pins);
      gains.put(layer, sums);
    }
    sums.add(metricId, cells, combineOf(metricId));
    account(sums.heapBytes() - before);
  }

  /** It comes before a record adds anything, so the checkpoint splits none. */
  @Override
  public void moveWindow(int from, int to) {
    partition.checkpoints.write(this);
    partition.store.forEach(
        keys.numbered(Kind.WINDOW, from),
        (key, block) -> {
          Layer layer = keys.layerOf(key);
          Layer wider = new Layer(to, layer.thread(), layer.number());
          store(wider, keys.metricOf(key), keys.blockOf(key), CellsCodec.decode(block));
          partition.store.put(key, null);
        });
  }

  /** Ends a delta. */
  void added(long offset, boolean startsFragment) {
    if (heapBytes > LARGEST_BYTES || partition.settings.memory().isExceeded()) {
      partition.checkpoints.write(this);
    } else {
      partition.checkpoints.added(this, offset, startsFragment);
    }
  }

  /** Ends any other record, which cannot be replayed. */
  void writeIfChanged() {
    if (!gains.isEmpty() || !extent.equals(storedExtent) || isPending()) {
      partition.checkpoints.write(this);
    }
  }

  /** Lets the gains go unwritten. */
  void discard() {
    partition.checkpoints.forget(this);
    gains.clear();
    account(-heapBytes);
  }

  /** Adds the gains of the windows that start in an interval to a snapshot. */
  void snapshot(Interval starts, Collection<HeapColumn> columns) {
    gains.forEach(
        (layer, sums) -> {
          if (starts.holds(layer.rank())) {
            sums.snapshot(layer, columns);
          }
        });
  }

  @Override
  void write() {
    gains.forEach(
        (layer, sums) ->
            sums.takeChanged((metricId, number, cells) -> store(layer, metricId, number, cells)));
    gains.clear();
    account(-heapBytes);
    if (!extent.equals(storedExtent)) {
      storedExtent = extent;
      partition.store.put(
          keys.all(Kind.EXTENT), MarksCodec.write(StoredFormat.start(), extent).toBytes());
    }
    job.written();
  }

  /**
   * All threads add to the same windows, so with many a checkpoint can be rarer. But not by much,
   * since a replay has to add every fragment after it.
   */
  @Override
  int fragmentsPerCheckpoint() {
    int times = Math.min(Checkpoints.EVERY_FRAGMENTS, job.layers.size() / 2);
    return Checkpoints.EVERY_FRAGMENTS * Math.max(1, times);
  }

  private void store(Layer layer, int metricId, int number, Cells cells) {
    partition.blocks.add(
        keys.block(Kind.WINDOW, layer, metricId, number), cells, combineOf(metricId));
  }

  private Combine combineOf(int metricId) {
    return job.stored.metrics().get(metricId).combine();
  }

  private void account(long bytes) {
    heapBytes += bytes;
    partition.settings.memory().addSums(bytes);
  }
}
