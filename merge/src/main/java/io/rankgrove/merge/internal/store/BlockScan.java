package io.rankgrove.merge.internal.store;

import static java.util.Objects.requireNonNull;

import io.rankgrove.merge.internal.store.StoreView.Cursor;
import io.rankgrove.model.Combine;
import io.rankgrove.model.internal.tree.Cells;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.jspecify.annotations.Nullable;

/** Reads what {@link Blocks} wrote under one kind of key, a layer's metric at a time. */
final class BlockScan {
  private final StoreKeys keys;
  private final Cursor cursor;
  private @Nullable KeyValue<Bytes, byte[]> next;

  BlockScan(StoreKeys keys, Cursor cursor) {
    this.keys = keys;
    this.cursor = cursor;
    next = cursor.next();
  }

  /** The key of the next block, or null after the last. */
  @Nullable Bytes nextKey() {
    return next == null ? null : next.key;
  }

  /** Whether the next block is of the same layer and metric as a key of any kind. */
  boolean isAt(Bytes column) {
    return next != null && keys.isSameColumn(column, next.key);
  }

  void skip(Bytes column) {
    while (isAt(column)) {
      next = cursor.next();
    }
  }

  /** All the cells of the next block's layer and metric. They belong to the caller. */
  Cells take(Combine combine) {
    Bytes column = requireNonNull(next).key;
    List<Cells> blocks = new ArrayList<>();
    for (int last = -1; isAt(column); next = cursor.next()) {
      int number = keys.blockOf(requireNonNull(next).key);
      Cells cells = CellsCodec.decode(next.value);
      blocks.add(
          number == last ? blocks.remove(blocks.size() - 1).absorbing(cells, combine) : cells);
      last = number;
    }
    return blocks.size() == 1 ? blocks.get(0) : Cells.concatenate(blocks, Cells.nodesOf(blocks));
  }
}
