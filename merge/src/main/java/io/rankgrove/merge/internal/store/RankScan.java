package io.rankgrove.merge.internal.store;

import static java.util.Objects.requireNonNull;

import io.rankgrove.merge.internal.store.StoreView.Cursor;
import io.rankgrove.model.Field;
import io.rankgrove.model.Layer;
import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.read.RankCells;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.schemas.internal.ModelCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.jspecify.annotations.Nullable;

/**
 * Walks a job's columns on the heap and the scans of its stored values, statistics and edges side
 * by side, a rank at a time.
 */
public final class RankScan implements AutoCloseable {
  private static final Comparator<RankCells.Entry> BY_LAYER =
      Comparator.comparing(RankCells.Entry::layer);

  private static final long NO_RANK = Long.MAX_VALUE;

  /** All windows of a rank's paths may be a hundred times the size of its totals. */
  private static final long PATH_CELLS_AT_ONCE = 500_000;

  private final StoreKeys keys;
  private final List<Metric> metrics;
  private final Predicate<Layer> skipped;
  private final Deque<HeapColumn> onHeap;
  private final Set<Field> wantedFields = EnumSet.allOf(Field.class);
  private final Cursor values;
  private final Cursor statistics;
  private final Cursor edges;

  private long cellsAtOnce = Long.MAX_VALUE;

  /** Readers are quicker with ranks that share one array of nodes. */
  private int[] lastNodes = {};

  /** Takes the layers whose stored blocks do not count, and the columns ascending by layer. */
  public RankScan(
      StoreKeys keys,
      List<Metric> metrics,
      Predicate<Layer> skipped,
      Deque<HeapColumn> onHeap,
      boolean withStatistics,
      Cursor values,
      Cursor statistics,
      Cursor edges) {
    this.keys = keys;
    this.metrics = metrics;
    this.skipped = skipped;
    this.onHeap = onHeap;
    if (!withStatistics) {
      Field.STATISTICS.forEach(wantedFields::remove);
    }
    this.values = values;
    this.statistics = statistics;
    this.edges = edges;
  }

  /** One of windows, where what is on the heap adds to what is stored. */
  public static RankScan ofHistory(
      StoreKeys keys, List<Metric> metrics, Deque<HeapColumn> gains, Cursor stored) {
    return new RankScan(
        keys,
        List.copyOf(metrics),
        layer -> false,
        gains,
        true,
        stored,
        Cursor.EMPTY,
        Cursor.EMPTY);
  }

  /** The same for paths, which gives a large rank in portions. */
  public static RankScan ofPaths(
      StoreKeys keys, List<Metric> metrics, Deque<HeapColumn> gains, Cursor stored) {
    RankScan scan = ofHistory(keys, metrics, gains, stored);
    scan.cellsAtOnce = PATH_CELLS_AT_ONCE;
    return scan;
  }

  public void run(BiPredicate<Metric, Field> kept, Consumer<RankCells> action) {
    BlockScan blocks = new BlockScan(keys, values);
    BlockScan extras = new BlockScan(keys, statistics);
    KeyValue<Bytes, byte[]> calls = edges.next();
    while (true) {
      long next = Math.min(nextOnHeap(), Math.min(rankOf(blocks.nextKey()), rankOf(calls)));
      if (next == NO_RANK) {
        return;
      }
      RankCells rank = new RankCells((int) next, new ArrayList<>(), new HashSet<>());
      for (long cells = 0; cells < cellsAtOnce && rankOf(blocks.nextKey()) == next; ) {
        cells += takeStored(blocks, extras, rank);
      }
      while (nextOnHeap() == next) {
        rank.entries().add(entryOf(onHeap.removeFirst(), kept));
      }
      for (; calls != null && rankOf(calls) == next; calls = edges.next()) {
        if (hasEdges(keys.layerOf(calls.key))) {
          rank.edges().addAll(ModelCodec.readEdges(StoredFormat.open(calls.value)));
        }
      }
      if (!rank.entries().isEmpty() || !rank.edges().isEmpty()) {
        // Sums of floating-point numbers must not depend on which layers are resident.
        rank.entries().sort(BY_LAYER);
        action.accept(rank);
      }
    }
  }

  @Override
  public void close() {
    onHeap.clear();
    values.close();
    statistics.close();
    edges.close();
  }

  /** Deltas are never hidden, and their edges are stored even if their numbers are on the heap. */
  private boolean hasEdges(Layer layer) {
    return layer.number() == Layer.DELTAS || !skipped.test(layer);
  }

  /** Returns how many cells that added. */
  private int takeStored(BlockScan blocks, BlockScan extras, RankCells rank) {
    Bytes column = requireNonNull(blocks.nextKey());
    Layer layer = keys.layerOf(column);
    if (skipped.test(layer)) {
      blocks.skip(column);
      extras.skip(column);
      return 0;
    }
    Metric metric = metrics.get(keys.metricOf(column));
    Cells cells = blocks.take(metric.combine());
    if (extras.isAt(column)) {
      cells = cells.absorbing(extras.take(metric.combine()), metric.combine());
    }
    rank.entries().add(new RankCells.Entry(layer, metric, cells));
    return cells.size();
  }

  /** Numbers that are kept are copied: once the snapshot is closed, the merger adds in place. */
  private RankCells.Entry entryOf(HeapColumn column, BiPredicate<Metric, Field> kept) {
    Metric metric = metrics.get(column.metricId());
    List<Cells> blocks = column.blocks();
    int[] nodes = blocks.size() == 1 ? blocks.get(0).nodes() : Cells.nodesOf(blocks);
    lastNodes = Arrays.equals(nodes, lastNodes) ? lastNodes : nodes;
    if (blocks.size() != 1) {
      blocks.replaceAll(block -> block.keeping(wantedFields::contains));
      return new RankCells.Entry(column.layer(), metric, Cells.concatenate(blocks, lastNodes));
    }
    Map<Field, double[]> fields = new EnumMap<>(Field.class);
    for (Field field : wantedFields) {
      double[] numbers = blocks.get(0).fields().get(field);
      if (numbers != null) {
        fields.put(field, kept.test(metric, field) ? numbers.clone() : numbers);
      }
    }
    return new RankCells.Entry(column.layer(), metric, new Cells(lastNodes, fields));
  }

  private long nextOnHeap() {
    return onHeap.isEmpty() ? NO_RANK : onHeap.getFirst().layer().rank();
  }

  private long rankOf(@Nullable KeyValue<Bytes, byte[]> entry) {
    return entry == null ? NO_RANK : rankOf(entry.key);
  }

  private long rankOf(@Nullable Bytes key) {
    return key == null ? NO_RANK : keys.layerOf(key).rank();
  }
}
