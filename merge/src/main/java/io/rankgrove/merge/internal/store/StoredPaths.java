package io.rankgrove.merge.internal.store;

import io.rankgrove.merge.internal.store.StoreView.Cursor;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Layer;
import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.read.RankCells;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.model.internal.tree.MetricSums;
import java.util.ArrayDeque;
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

  /** Combines some windows into another, mostly with one write for each thread. */
  public void move(List<Integer> from, int to, List<Metric> metrics) {
    try (RankScan ranks =
        RankScan.ofPaths(keys, metrics, new ArrayDeque<>(), scan(from, OptionalInt.empty()))) {
      ranks.run(metric -> true, rank -> addUp(rank, to, metrics));
    }
    from.forEach(window -> store.deleteAll(keys.paths(window, OptionalInt.empty())));
  }

  private void addUp(RankCells rank, int window, List<Metric> metrics) {
    Map<Layer, MetricSums> sums = new TreeMap<>();
    for (RankCells.Entry entry : rank.entries()) {
      sums.computeIfAbsent(
              new Layer(rank.rank(), entry.layer().thread(), window), layer -> new MetricSums())
          .add(entry.metric(), entry.cells());
    }
    sums.forEach(
        (layer, sum) ->
            sum.totals().forEach((metric, cells) -> add(layer, metrics.indexOf(metric), cells)));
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
