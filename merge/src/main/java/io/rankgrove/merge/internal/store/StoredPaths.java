package io.rankgrove.merge.internal.store;

import io.rankgrove.merge.internal.store.StoreView.Cursor;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Layer;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.model.internal.tree.CellsSum;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeMap;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.jspecify.annotations.Nullable;

/**
 * Each thread's time by call path and window, as one job of one partition has it in the store. The
 * keys start with the window, so a stretch is read without a look at the rest.
 */
public final class StoredPaths {
  /** A window is written about once and seldom changed, so its blocks can be large. */
  private static final int BLOCK_NODES = 16 * Blocks.NODES;

  private static final long MOVED_BYTES = 8L << 20;

  private final TaskStore store;
  private final Blocks blocks;
  private final StoreKeys keys;

  StoredPaths(TaskStore store, Blocks blocks, StoreKeys keys) {
    this.store = store;
    this.blocks = blocks;
    this.keys = keys;
  }

  /** Takes a layer that has a window's number as its own. */
  public void add(Layer layer, int metricId, Cells cells) {
    Blocks.split(
        cells,
        BLOCK_NODES,
        (slice, block) -> blocks.add(keys.paths(layer, metricId, block), slice, Combine.SUM));
  }

  /** The same for a layer of which nothing is stored. */
  public void create(Layer layer, int metricId, Cells cells) {
    Blocks.split(
        cells,
        BLOCK_NODES,
        (slice, block) -> blocks.create(keys.paths(layer, metricId, block), slice));
  }

  /**
   * The numbers of the stored windows that start in an interval, ascending. Those that a {@link
   * PathJoiner} has not reached yet are narrower than the history's own.
   */
  public List<Integer> windows(Interval starts) {
    List<Integer> windows = new ArrayList<>();
    int end = Interval.numberFrom(starts.endMs());
    for (int next = Interval.numberFrom(starts.startMs()); next < end; ) {
      try (Cursor rest = store.scan(start(next), start(end))) {
        KeyValue<Bytes, byte[]> first = rest.next();
        if (first == null) {
          break;
        }
        int window = (int) keys.layerOf(keys.withRankFirst(first.key)).number();
        windows.add(window);
        next = window + 1;
      }
    }
    return windows;
  }

  /**
   * Moves the first thread that some windows have, from a rank on, into another window. Of a very
   * large thread it moves a part.
   *
   * @return that thread's rank, or nothing if there is none
   */
  OptionalInt moveOneThread(List<Integer> from, int to, int firstRank) {
    Map<Bytes, CellsSum> sums = new TreeMap<>();
    Layer target = null;
    long bytes = 0;
    List<Cursor> windows =
        from.stream()
            .map(it -> store.scan(keys.paths(it, OptionalInt.of(firstRank)), start(it + 1)))
            .toList();
    try (Cursor entries = new ByRank(windows)) {
      for (KeyValue<Bytes, byte[]> entry;
          bytes < MOVED_BYTES && (entry = entries.next()) != null; ) {
        Layer source = keys.layerOf(entry.key);
        Layer wider = new Layer(source.rank(), source.thread(), to);
        if (target != null && !wider.equals(target)) {
          break;
        }
        target = wider;
        int metricId = keys.metricOf(entry.key);
        int block = keys.blockOf(entry.key);
        sums.computeIfAbsent(keys.paths(wider, metricId, block), key -> new CellsSum(Combine.SUM))
            .add(CellsCodec.decode(entry.value));
        Bytes key = keys.paths(source, metricId, block);
        store.put(keys.isPatch(entry.key) ? StoreKeys.patchOf(key) : key, null);
        bytes += entry.value.length;
      }
    }
    sums.forEach((key, sum) -> blocks.add(key, sum.total(), Combine.SUM));
    return target == null ? OptionalInt.empty() : OptionalInt.of(target.rank());
  }

  private Bytes start(int window) {
    return keys.paths(window, OptionalInt.empty());
  }

  /**
   * Scans some windows side by side, under keys that start with the rank, as those of totals do.
   */
  public Cursor scan(List<Integer> windows, OptionalInt rank) {
    return new ByRank(
        windows.stream().map(window -> store.scan(keys.paths(window, rank))).toList());
  }

  private record Head(KeyValue<Bytes, byte[]> entry, Cursor window) {}

  private final class ByRank implements Cursor {
    private final List<Cursor> windows;
    private final Queue<Head> heads =
        new PriorityQueue<>(Comparator.comparing((Head head) -> head.entry.key));
    private boolean started;

    ByRank(List<Cursor> windows) {
      this.windows = windows;
    }

    @Override
    public @Nullable KeyValue<Bytes, byte[]> next() {
      if (!started) {
        started = true;
        windows.forEach(this::advance);
      }
      Head first = heads.poll();
      if (first == null) {
        return null;
      }
      advance(first.window);
      return first.entry;
    }

    private void advance(Cursor window) {
      KeyValue<Bytes, byte[]> entry = window.next();
      if (entry != null) {
        heads.add(new Head(KeyValue.pair(keys.withRankFirst(entry.key), entry.value), window));
      }
    }

    @Override
    public void close() {
      windows.forEach(Cursor::close);
    }
  }
}
