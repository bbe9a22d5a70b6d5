package io.rankgrove.merge.internal.active;

import io.rankgrove.merge.internal.store.Blocks;
import io.rankgrove.merge.internal.store.HeapColumn;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Layer;
import io.rankgrove.model.internal.tree.Cells;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The sums of one layer on the heap, in the blocks in which they are stored. */
final class LayerSums {
  private static final int EMPTY_BYTES = 400;
  private static final int BLOCK_BYTES = 300;

  /** Is given a block's metric, number and cells. */
  @FunctionalInterface
  interface BlockAction {
    void accept(int metricId, int number, Cells cells);
  }

  private static final class Block {
    Cells cells;
    long epoch;
    boolean changed;

    Block(Cells cells) {
      this.cells = cells;
    }
  }

  private final SnapshotPins pins;

  /** By metric and then number, each in half of the key. */
  private final SortedMap<Long, Block> blocks = new TreeMap<>();

  private long heapBytes = EMPTY_BYTES;

  LayerSums(SnapshotPins pins) {
    this.pins = pins;
  }

  /** Leaves the given arrays as they are. */
  void add(int metricId, Cells added, Combine combine) {
    int[] nodes = added.nodes();
    for (int from = 0, to; from < nodes.length; from = to) {
      to = Blocks.endOfBlock(nodes, from);
      long key = (long) metricId << Integer.SIZE | nodes[from] / Blocks.NODES;
      Block block = blocks.get(key);
      if (block == null) {
        block = new Block(to - from == nodes.length ? added.copy() : added.slice(from, to));
        blocks.put(key, block);
      } else {
        heapBytes -= heapBytes(block.cells);
        boolean shared = pins.isShared(block.epoch);
        if (shared) {
          pins.retain(heapBytes(block.cells));
        }
        if (shared || !block.cells.tryAbsorb(added, from, to, combine)) {
          block.cells = block.cells.plus(added.slice(from, to), combine);
        }
      }
      heapBytes += heapBytes(block.cells);
      block.epoch = pins.epoch();
      block.changed = true;
    }
  }

  /** Gives each block that was added to since the last call. */
  void takeChanged(BlockAction action) {
    blocks.forEach(
        (key, block) -> {
          if (block.changed) {
            block.changed = false;
            action.accept(metricOf(key), key.intValue(), block.cells);
          }
        });
  }

  /** Appends a column per metric. The caller has pinned them. */
  void snapshot(Layer layer, Collection<HeapColumn> columns) {
    HeapColumn column = null;
    for (Map.Entry<Long, Block> block : blocks.entrySet()) {
      if (column == null || column.metricId() != metricOf(block.getKey())) {
        column = new HeapColumn(layer, metricOf(block.getKey()), new ArrayList<>(1));
        columns.add(column);
      }
      column.blocks().add(block.getValue().cells);
    }
  }

  long heapBytes() {
    return heapBytes;
  }

  private static int metricOf(long key) {
    return (int) (key >>> Integer.SIZE);
  }

  private static long heapBytes(Cells cells) {
    return BLOCK_BYTES
        + (long) cells.size() * (Integer.BYTES + Double.BYTES * cells.fields().size());
  }
}
