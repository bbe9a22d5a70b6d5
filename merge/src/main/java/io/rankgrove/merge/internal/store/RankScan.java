package io.rankgrove.merge.internal.store;

import io.rankgrove.merge.internal.store.StoreView.Cursor;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Layer;
import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.read.RankCells;
import io.rankgrove.model.internal.read.RankGatherer;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.schemas.internal.ModelCodec;
import java.util.List;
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
    BlockScan blocks = new BlockScan(keys, values);
    BlockScan extras = new BlockScan(keys, statistics);
    KeyValue<Bytes, byte[]> calls = edges.next();
    for (Bytes column; (column = blocks.nextKey()) != null; ) {
      Layer layer = keys.layerOf(column);
      calls = addEdgesUpTo(layer.rank(), calls, ranks);
      if (hidden.test(layer)) {
        blocks.skip(column);
        extras.skip(column);
      } else {
        Metric metric = metrics.get(keys.metricOf(column));
        Combine combine = metric.combine();
        Cells cells = blocks.take(combine);
        ranks.add(
            layer,
            metric,
            extras.isAt(column) ? cells.absorbing(extras.take(combine), combine) : cells);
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
        ranks.addEdges(layer, ModelCodec.readEdges(StoredFormat.open(calls.value)));
      }
    }
    return calls;
  }
}
