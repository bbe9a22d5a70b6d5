package io.rankgrove.merge.internal.store;

import io.rankgrove.model.Combine;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.schemas.internal.AvroWriter;
import java.util.Arrays;
import java.util.function.ObjIntConsumer;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Writes cells as they are stored: a block for each run of node ids. Whatever is written goes
 * through the changelog too, so a few cells are added to the block's patch, a small entry beside
 * it. A block's value is the sum of both. Used by the task's thread alone.
 */
final class Blocks {
  /** One entry per node is about twenty times slower. */
  private static final int NODES = 1024;

  /** Fewer cells than this go to the patch. */
  private static final int FEW = NODES / 4;

  /** The patch size at which folding it in costs least, for deltas of a tenth of a block. */
  private static final int FULL_PATCH = 3 * NODES / 8;

  private final TaskStore store;
  private final AvroWriter scratch = new AvroWriter();

  Blocks(TaskStore store) {
    this.store = store;
  }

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

  void add(Bytes block, Cells added, Combine combine) {
    if (added.size() >= FEW) {
      store.put(block, encode(sum(store.get(block), added, combine)));
    } else {
      patch(block, added, combine);
    }
  }

  private void patch(Bytes block, Cells added, Combine combine) {
    Bytes key = StoreKeys.patchOf(block);
    Cells patch = sum(store.get(key), added, combine);
    if (patch.size() < FULL_PATCH) {
      store.put(key, encode(patch));
    } else {
      add(block, patch, combine);
      store.put(key, null);
    }
  }

  private static Cells sum(byte @Nullable [] known, Cells added, Combine combine) {
    return known == null ? added : CellsCodec.decode(known).absorbing(added, combine);
  }

  private byte[] encode(Cells cells) {
    CellsCodec.write(StoredFormat.start(scratch.clear()), cells);
    return scratch.toBytes();
  }
}
