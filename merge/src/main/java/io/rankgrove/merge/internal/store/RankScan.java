package io.rankgrove.merge.internal.store;

import static java.util.Objects.requireNonNull;

import io.rankgrove.merge.internal.store.StoreView.Cursor;
import io.rankgrove.model.Field;
import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.Cells;
import io.rankgrove.model.internal.Layer;
import io.rankgrove.model.internal.RankCells;
import io.rankgrove.model.internal.RankGatherer;
import io.rankgrove.schemas.internal.Codecs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.jspecify.annotations.Nullable;

/** Walks the scans of a job's values, statistics and edges side by side, a rank at a time. */
record RankScan(
    StoreKeys keys,
    List<Metric> metrics,
    Predicate<Layer> hidden,
    Cursor values,
    Cursor statistics,
    Cursor edges) {

  void run(Consumer<RankCells> action) {
    RankGatherer ranks = new RankGatherer(action);
    KeyValue<Bytes, byte[]> block = values.next();
    KeyValue<Bytes, byte[]> calls = edges.next();
    KeyValue<Bytes, byte[]> extra = statistics.next();
    while (block != null) {
      Layer layer = keys.layerOf(block.key);
      int metricId = keys.metricOf(block.key);
      Metric metric = metrics.get(metricId);
      calls = addEdgesUpTo(layer.rank(), calls, ranks);
      List<Cells> blocks = new ArrayList<>();
      do {
        boolean hasExtra = extra != null && keys.isSameBlock(block.key, extra.key);
        if (!hidden.test(layer)) {
          Cells cells = CellsCodec.decode(block.value);
          blocks.add(
              hasExtra
                  ? withFieldsOf(cells, CellsCodec.decode(requireNonNull(extra).value), metric)
                  : cells);
        }
        extra = hasExtra ? statistics.next() : extra;
        block = values.next();
      } while (block != null
          && keys.metricOf(block.key) == metricId
          && keys.layerOf(block.key).equals(layer));
      if (!blocks.isEmpty()) {
        ranks.add(layer, metric, concatenate(blocks));
      }
    }
    addEdgesUpTo(Integer.MAX_VALUE, calls, ranks);
    ranks.finish();
  }

  /** Returns the first entry of a later rank. */
  private @Nullable KeyValue<Bytes, byte[]> addEdgesUpTo(
      int rank, @Nullable KeyValue<Bytes, byte[]> first, RankGatherer ranks) {
    KeyValue<Bytes, byte[]> calls = first;
    for (; calls != null && keys.layerOf(calls.key).rank() <= rank; calls = edges.next()) {
      Layer layer = keys.layerOf(calls.key);
      if (!hidden.test(layer)) {
        ranks.addEdges(layer, Codecs.readEdges(StoredFormat.open(calls.value)));
      }
    }
    return calls;
  }

  /** The nodes differ where some fragments of the layer came without statistics. */
  private static Cells withFieldsOf(Cells cells, Cells other, Metric metric) {
    if (!Arrays.equals(cells.nodes(), other.nodes())) {
      return cells.plus(other, metric.combine());
    }
    cells.fields().putAll(other.fields());
    return cells;
  }

  private static Cells concatenate(List<Cells> blocks) {
    if (blocks.size() == 1) {
      return blocks.get(0);
    }
    int[] nodes = new int[blocks.stream().mapToInt(Cells::size).sum()];
    Map<Field, double[]> fields = new EnumMap<>(Field.class);
    int at = 0;
    for (Cells block : blocks) {
      System.arraycopy(block.nodes(), 0, nodes, at, block.size());
      for (Map.Entry<Field, double[]> field : block.fields().entrySet()) {
        double[] all = fields.computeIfAbsent(field.getKey(), unused -> Cells.absent(nodes.length));
        System.arraycopy(field.getValue(), 0, all, at, block.size());
      }
      at += block.size();
    }
    return new Cells(nodes, fields);
  }
}
