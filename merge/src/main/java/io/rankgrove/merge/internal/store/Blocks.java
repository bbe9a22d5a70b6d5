package io.rankgrove.merge.internal.store;

import io.rankgrove.model.Combine;
import io.rankgrove.model.internal.Cells;
import java.util.Arrays;
import java.util.function.ObjIntConsumer;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.KeyValueStore;

/** Cells as they are stored: an entry for each run of node ids. */
record Blocks(KeyValueStore<Bytes, byte[]> store) {
  /** A block of statistics is then 40 KB. One entry per node is about twenty times slower. */
  private static final int NODES = 1024;

  /** Gives the cells of each block that has any, with the block's number. */
  static void split(Cells cells, ObjIntConsumer<Cells> action) {
    int[] nodes = cells.nodes();
    for (int from = 0, to; from < nodes.length; from = to) {
      int block = nodes[from] / NODES;
      int found = Arrays.binarySearch(nodes, from, nodes.length, (block + 1) * NODES);
      to = found < 0 ? -found - 1 : found;
      action.accept(cells.slice(from, to), block);
    }
  }

  void add(Bytes key, Cells added, Combine combine) {
    byte[] known = store.get(key);
    Cells sum = added;
    if (known != null) {
      sum = CellsCodec.decode(known);
      if (Arrays.equals(sum.nodes(), added.nodes())) {
        sum.absorb(added, combine);
      } else {
        sum = sum.plus(added, combine);
      }
    }
    store.put(key, CellsCodec.encode(sum));
  }
}
