package io.rankgrove.merge.internal.active;

import io.rankgrove.merge.internal.active.PendingOffsets.Target;
import io.rankgrove.merge.internal.store.CellsCodec;
import io.rankgrove.merge.internal.store.HeapColumn;
import io.rankgrove.merge.internal.store.MarksCodec;
import io.rankgrove.merge.internal.store.PathJoiner;
import io.rankgrove.merge.internal.store.StoreKeys;
import io.rankgrove.merge.internal.store.StoreKeys.Kind;
import io.rankgrove.merge.internal.store.StoreView;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Layer;
import io.rankgrove.model.internal.history.HistoryExtent;
import io.rankgrove.model.internal.history.HistoryQuery;
import io.rankgrove.model.internal.history.HistoryStorage;
import io.rankgrove.model.internal.history.HistoryTable;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.tree.Cells;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.kafka.common.utils.Bytes;

/**
 * The windows of one job of one partition. What they have gained since their last checkpoint is on
 * the heap, and a reader adds it to what the store has. A thread's paths go with the checkpoint of
 * its totals, and all else with this one.
 */
final class ActiveHistory extends Checkpoints.Unit implements HistoryStorage {
  /** A checkpoint writes them in one go, which must not hold up the other jobs. */
  private static final long LARGEST_BYTES = 8L << 20;

  private final ActiveJob job;
  private final PartitionState partition;
  private final SnapshotPins pins;
  private final StoreKeys keys;
  private final PathJoiner joiner;
  private final Map<Kind, SortedMap<Layer, LayerSums>> gains = new EnumMap<>(Kind.class);
  private HistoryExtent extent;
  private HistoryExtent storedExtent;

  /** From this window on, the store has no sums or loads. */
  private int firstUnstoredWindow;

  private long heapBytes;

  ActiveHistory(ActiveJob job, PartitionState partition, SnapshotPins pins) {
    super(Target.HISTORY, ~job.name.hashCode());
    this.job = job;
    this.partition = partition;
    this.pins = pins;
    keys = job.stored.keys;
    joiner = new PathJoiner(job.stored.paths);
    extent = readExtent(partition.store, keys);
    storedExtent = extent;
    firstUnstoredWindow = firstUnusedWindow();
  }

  static HistoryExtent readExtent(StoreView store, StoreKeys keys) {
    byte[] value = store.get(keys.all(Kind.EXTENT));
    return value == null ? HistoryExtent.NONE : MarksCodec.decodeExtent(value);
  }

  /** Where sums or loads are stored. */
  static Kind kindOf(HistoryTable table) {
    return table == HistoryTable.LOADS ? Kind.LOADS : Kind.WINDOW;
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
  public void addCells(HistoryTable table, Layer layer, int metricId, Cells cells) {
    Map<Layer, LayerSums> layers = gains.computeIfAbsent(kindOf(table), kind -> new TreeMap<>());
    LayerSums sums = layers.get(layer);
    long before = sums == null ? 0 : sums.heapBytes();
    if (sums == null) {
      sums = new LayerSums(pins);
      layers.put(layer, sums);
    }
    sums.add(metricId, cells, combineOf(metricId));
    account(sums.heapBytes() - before);
  }

  /** It comes before a record adds anything, so the checkpoint splits none. */
  @Override
  public void moveWindow(int from, int to) {
    partition.checkpoints.write(this);
    for (Kind kind : List.of(Kind.WINDOW, Kind.LOADS)) {
      partition.store.forEach(
          keys.numbered(kind, from),
          (key, block) -> {
            Layer layer = keys.layerOf(key);
            Layer wider = new Layer(to, layer.thread(), layer.number());
            store(kind, wider, keys.metricOf(key), keys.blockOf(key), CellsCodec.decode(block));
            partition.store.put(key, null);
          });
    }
  }

  @Override
  public void addPaths(Layer layer, int metricId, Cells cells) {
    if (!job.layers.addPaths(layer, metricId, cells)) {
      storePaths(new HeapColumn(layer, metricId, List.of(cells)), Integer.MAX_VALUE);
    }
  }

  /** What threads still have on the heap finds its wider window when it is stored. */
  @Override
  public void joinPaths() {
    joiner.windowsChanged();
  }

  /** The first window of which no table has anything yet, on the heap or in the store. */
  int firstUnusedWindow() {
    return Interval.numberFrom(extent.newestMs());
  }

  /**
   * Stores the extent too, which explains the windows.
   *
   * @param firstUnstored from this window on, the store has no paths of the gain's thread
   * @return the same afterwards
   */
  int storePaths(HeapColumn gain, int firstUnstored) {
    storeExtent();
    Layer given = gain.layer();
    int window = extent.windowAt(HistoryTable.PATHS, given.number() * Interval.TICK_MS).number();
    Layer layer = new Layer(given.rank(), given.thread(), window);
    for (Cells cells : gain.blocks()) {
      if (window >= firstUnstored) {
        job.stored.paths.create(layer, gain.metricId(), cells);
        firstUnstored = window + 1;
      } else {
        job.stored.paths.add(layer, gain.metricId(), cells);
      }
    }
    joiner.windowStored();
    return firstUnstored;
  }

  /** Ends a delta. */
  void added(long offset, boolean startsFragment) {
    joiner.maybeStep(extent);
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

  /** Adds the gains that a query chooses to a snapshot. */
  void snapshot(HistoryQuery query, Collection<HeapColumn> columns) {
    if (query.table() == HistoryTable.PATHS) {
      job.layers.snapshotPaths(query, columns);
      return;
    }
    gains
        .getOrDefault(kindOf(query.table()), Collections.emptySortedMap())
        .forEach(
            (layer, sums) -> {
              if (query.starts().holds(layer.rank())) {
                sums.snapshot(layer, columns);
              }
            });
  }

  @Override
  void write() {
    gains.forEach((kind, layers) -> layers.forEach((layer, sums) -> store(kind, layer, sums)));
    gains.clear();
    firstUnstoredWindow = firstUnusedWindow();
    account(-heapBytes);
    storeExtent();
    job.written();
  }

  private void storeExtent() {
    if (!extent.equals(storedExtent)) {
      storedExtent = extent;
      partition.store.put(keys.all(Kind.EXTENT), MarksCodec.encode(extent));
    }
  }

  /**
   * All threads add to the same windows, so with many a checkpoint can be rarer. But not by much,
   * since a replay has to add every fragment after it.
   */
  @Override
  int fragmentsPerCheckpoint() {
    int times = Math.min(Checkpoints.EVERY_FRAGMENTS, job.layers.size());
    return Checkpoints.EVERY_FRAGMENTS * Math.max(1, times);
  }

  private void store(Kind kind, Layer layer, LayerSums sums) {
    sums.takeChanged((metricId, number, cells) -> store(kind, layer, metricId, number, cells));
  }

  private void store(Kind kind, Layer layer, int metricId, int number, Cells cells) {
    Bytes block = keys.block(kind, layer, metricId, number);
    if (layer.rank() >= firstUnstoredWindow) {
      partition.blocks.create(block, cells);
    } else {
      partition.blocks.add(block, cells, combineOf(metricId));
    }
  }

  private Combine combineOf(int metricId) {
    return job.stored.metrics().get(metricId).combine();
  }

  private void account(long bytes) {
    heapBytes += bytes;
    partition.settings.memory().addSums(bytes);
  }
}
