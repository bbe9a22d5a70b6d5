package io.rankgrove.merge.internal.store;

import io.rankgrove.merge.internal.store.StoreKeys.Kind;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Field;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.schemas.internal.AvroWriter;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.function.ObjIntConsumer;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Writes cells as they are stored: a block for each run of node ids. Whatever is written goes
 * through the changelog too, so a few cells are added to the block's patch, a small entry beside
 * it. A block's value is the sum of both. Used by the task's thread alone.
 */
public final class Blocks {
  /** One entry per node is about twenty times slower. */
  public static final int NODES = 1024;

  /** Fewer cells than this go to the patch. */
  private static final int FEW = NODES / 4;

  /** The patch size at which folding it in costs least, for deltas of a tenth of a block. */
  private static final int FULL_PATCH = 3 * NODES / 8;

  private final TaskStore store;
  private final AvroWriter scratch = new AvroWriter();

  public Blocks(TaskStore store) {
    this.store = store;
  }

  /** Gives the cells of each block that has any, with the block's number. */
  static void split(Cells cells, int blockNodes, ObjIntConsumer<Cells> action) {
    int[] nodes = cells.nodes();
    for (int from = 0, to; from < nodes.length; from = to) {
      to = endOfBlock(nodes, from, blockNodes);
      action.accept(cells.slice(from, to), nodes[from] / blockNodes);
    }
  }

  /** The first position after this one whose id is in another block. */
  public static int endOfBlock(int[] nodes, int from) {
    return endOfBlock(nodes, from, NODES);
  }

  private static int endOfBlock(int[] nodes, int from, int blockNodes) {
    int next = (nodes[from] / blockNodes + 1) * blockNodes;
    int found = Arrays.binarySearch(nodes, from, Math.min(nodes.length, from + blockNodes), next);
    return found < 0 ? -found - 1 : found;
  }

  /** Gives the fields of a rank's block by the kind of key under which they are stored. */
  public static void byKind(Cells cells, BiConsumer<Kind, Cells> action) {
    action.accept(Kind.VALUES, cells.keeping(field -> !Field.STATISTICS.contains(field)));
    if (cells.fields().containsKey(Field.COUNT)) {
      action.accept(Kind.STATISTICS, cells.keeping(Field.STATISTICS::contains));
    }
  }

  /** Writes a block's whole value. The caller removes any patch. */
  public void replace(Bytes block, Cells cells) {
    store.put(block, encode(cells));
  }

  /** Like {@link #add} where neither the block nor its patch exists, which saves looking. */
  public void create(Bytes block, Cells cells) {
    store.put(cells.size() >= FEW ? block : StoreKeys.patchOf(block), encode(cells));
  }

  public void add(Bytes block, Cells added, Combine combine) {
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
