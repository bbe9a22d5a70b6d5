package io.rankgrove.merge.internal.active;

import io.rankgrove.merge.internal.active.PendingOffsets.Target;
import io.rankgrove.merge.internal.store.Blocks;
import io.rankgrove.merge.internal.store.CellsCodec;
import io.rankgrove.merge.internal.store.HeapColumn;
import io.rankgrove.merge.internal.store.StoreKeys;
import io.rankgrove.merge.internal.store.StoreKeys.Kind;
import io.rankgrove.merge.internal.store.StoreView.Cursor;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Layer;
import io.rankgrove.model.internal.history.HistoryQuery;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.tree.Cells;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;

/**
 * The layers of one job's deltas that are whole on the heap. Such a layer is added to in place and
 * read from there, and what the store has of it is its last checkpoint. Any other layer is written
 * through, which is slower and gives the same sums.
 */
final class ResidentLayers {
  /** A checkpoint writes a layer in one go, which must not hold up the other jobs. */
  private static final long LARGEST_BYTES = 32L << 20;

  private final class Resident extends Checkpoints.Unit {
    final Layer layer;
    final LayerSums sums = new LayerSums(pins);
    final PathGains paths = new PathGains();

    /** Patches in the store that are part of the sums, and so go at the next checkpoint. */
    final Map<Bytes, Bytes> patchesByBlock = new HashMap<>(0);

    /** From this window on, the store has no paths of the thread. */
    int firstUnstoredWindow = job.history.firstUnusedWindow();

    Resident(Layer layer) {
      super(Target.TOTALS, job.name.hashCode() + layer.rank() + layer.thread());
      this.layer = layer;
    }

    @Override
    void write() {
      sums.takeChanged(
          (metricId, number, cells) ->
              Blocks.byKind(
                  cells, (kind, part) -> write(keys().block(kind, layer, metricId, number), part)));
      paths.forEach(
          layer,
          Interval.ALWAYS,
          gain -> firstUnstoredWindow = job.history.storePaths(gain, firstUnstoredWindow));
      memory.addSums(-paths.heapBytes());
      paths.clear();
      partition.settings.checkpoints().increment();
      job.written();
    }

    private void write(Bytes block, Cells cells) {
      partition.blocks.replace(block, cells);
      Bytes patch = patchesByBlock.remove(block);
      if (patch != null) {
        partition.store.put(patch, null);
      }
    }
  }

  private final ActiveJob job;
  private final PartitionState partition;
  private final SnapshotPins pins;
  private final MergeMemory memory;
  private final NavigableMap<Layer, Resident> layers = new TreeMap<>();

  /** How large the layers were that had to leave, so that they are not read only to leave again. */
  private final Map<Layer, Long> spilledBytes = new HashMap<>();

  ResidentLayers(ActiveJob job, PartitionState partition, SnapshotPins pins) {
    this.job = job;
    this.partition = partition;
    this.pins = pins;
    memory = partition.settings.memory();
  }

  /** Reads a layer in, if there is room. It comes before a record, which must not be split. */
  void tryAdmit(Layer layer) {
    if (layers.containsKey(layer) || !fits(spilledBytes.getOrDefault(layer, 0L))) {
      return;
    }
    Resident resident = new Resident(layer);
    if (load(Kind.VALUES, resident) && load(Kind.STATISTICS, resident)) {
      resident.sums.takeChanged((metricId, number, cells) -> {});
      layers.put(layer, resident);
      spilledBytes.remove(layer);
      memory.addSums(resident.sums.heapBytes());
    } else {
      spilledBytes.put(layer, resident.sums.heapBytes());
    }
  }

  /** Returns false if the layer is not resident. */
  boolean add(Layer layer, int metricId, Cells cells) {
    Resident resident = layers.get(layer);
    if (resident != null) {
      long before = resident.sums.heapBytes();
      resident.sums.add(metricId, cells, job.stored.metrics().get(metricId).combine());
      memory.addSums(resident.sums.heapBytes() - before);
    }
    return resident != null;
  }

  /** The same for the paths of a window, whose number the layer has as its own. */
  boolean addPaths(Layer window, int metricId, Cells cells) {
    Resident resident = layers.get(new Layer(window.rank(), window.thread(), Layer.DELTAS));
    if (resident != null) {
      long before = resident.paths.heapBytes();
      resident.paths.add((int) window.number(), metricId, cells);
      memory.addSums(resident.paths.heapBytes() - before);
    }
    return resident != null;
  }

  /** Ends a record that was added to the layer. */
  void added(Layer layer, long offset, boolean startsFragment) {
    Resident resident = layers.get(layer);
    if (resident != null) {
      partition.checkpoints.added(resident, offset, startsFragment);
      if (memory.isExceeded() || resident.sums.heapBytes() > LARGEST_BYTES) {
        spill(resident);
      } else if (resident.paths.heapBytes() > LARGEST_BYTES) {
        partition.checkpoints.write(resident);
      }
    }
  }

  /** Writes a layer out and lets it go. Returns false if there is none. */
  boolean spillOne() {
    if (layers.isEmpty()) {
      return false;
    }
    spill(layers.lastEntry().getValue());
    return true;
  }

  /** Lets all go unwritten. */
  void discard() {
    for (Resident resident : layers.values()) {
      partition.checkpoints.forget(resident);
      memory.addSums(-resident.sums.heapBytes() - resident.paths.heapBytes());
    }
    layers.clear();
  }

  int size() {
    return layers.size();
  }

  boolean isPending() {
    return layers.values().stream().anyMatch(Resident::isPending);
  }

  /** Adds the layers of one rank or of all to a snapshot. */
  void snapshot(OptionalInt rank, Set<Layer> resident, Collection<HeapColumn> columns) {
    Map<Layer, Resident> chosen =
        rank.isEmpty()
            ? layers
            : layers.subMap(
                new Layer(rank.getAsInt(), 0, Layer.DELTAS), true,
                new Layer(rank.getAsInt(), Integer.MAX_VALUE, Layer.DELTAS), true);
    resident.addAll(chosen.keySet());
    chosen.forEach((layer, it) -> it.sums.snapshot(layer, columns));
  }

  /** Adds the paths that are not written yet to a snapshot. */
  void snapshotPaths(HistoryQuery query, Collection<HeapColumn> columns) {
    layers.forEach(
        (layer, resident) -> {
          if (query.wantsRank(layer.rank())) {
            resident.paths.forEach(layer, query.starts(), columns::add);
          }
        });
  }

  private void spill(Resident resident) {
    if (resident.isPending()) {
      partition.checkpoints.write(resident);
    }
    layers.remove(resident.layer);
    spilledBytes.put(resident.layer, resident.sums.heapBytes());
    memory.addSums(-resident.sums.heapBytes());
  }

  private boolean fits(long bytes) {
    return bytes <= LARGEST_BYTES && memory.admitsSums(bytes);
  }

  private boolean load(Kind kind, Resident resident) {
    StoreKeys keys = keys();
    try (Cursor blocks = partition.store.scan(keys.layer(kind, resident.layer))) {
      for (KeyValue<Bytes, byte[]> block; (block = blocks.next()) != null; ) {
        int metricId = keys.metricOf(block.key);
        Combine combine = job.stored.metrics().get(metricId).combine();
        resident.sums.add(metricId, CellsCodec.decode(block.value), combine);
        if (keys.isPatch(block.key)) {
          resident.patchesByBlock.put(
              keys.block(kind, resident.layer, metricId, keys.blockOf(block.key)), block.key);
        }
        if (!fits(resident.sums.heapBytes())) {
          return false;
        }
      }
    }
    return true;
  }

  private StoreKeys keys() {
    return job.stored.keys;
  }
}
