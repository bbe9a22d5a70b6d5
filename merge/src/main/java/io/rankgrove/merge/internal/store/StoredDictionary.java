package io.rankgrove.merge.internal.store;

import io.rankgrove.merge.internal.store.StoreKeys.Kind;
import io.rankgrove.merge.internal.store.StoreView.Cursor;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.schemas.internal.AvroWriter;
import java.util.function.LongConsumer;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.jspecify.annotations.Nullable;

/**
 * One job's dictionary in one partition. New nodes are written at once, so the copy on the heap can
 * be let go at any time between records, and is read again when it is needed.
 */
public final class StoredDictionary {
  private static final int RUN_BYTES = 256 * 1024;

  private final TaskStore store;
  private final StoreKeys keys;
  private @Nullable CallTree tree;
  private long heapBytes;

  StoredDictionary(TaskStore store, StoreKeys keys) {
    this.store = store;
    this.keys = keys;
  }

  public boolean isLoaded() {
    return tree != null;
  }

  CallTree get() {
    return tree != null ? tree : load(bytes -> {});
  }

  /** The check is given the size so far, now and then, and may throw to give up. */
  public CallTree load(LongConsumer check) {
    try (Cursor runs = store.scan(keys.all(Kind.NODES))) {
      CallTree loaded = read(runs, check);
      heapBytes = heapBytes(loaded, 0);
      tree = loaded;
      return loaded;
    }
  }

  /** Reads a scan of {@link Kind#NODES}, with a check as for {@link #load}. */
  public static CallTree read(Cursor runs, LongConsumer check) {
    CallTree tree = CallTree.dictionary();
    long bytes = 0;
    for (KeyValue<Bytes, byte[]> run; (run = runs.next()) != null; ) {
      int known = tree.size();
      TreeCodec.read(StoredFormat.open(run.value), tree);
      bytes += heapBytes(tree, known);
      check.accept(bytes);
    }
    return tree;
  }

  void save(int firstNewId) {
    CallTree all = get();
    heapBytes += heapBytes(all, firstNewId);
    for (int id = firstNewId; id < all.size(); ) {
      Bytes key = keys.numbered(Kind.NODES, id);
      AvroWriter out = StoredFormat.start();
      id = TreeCodec.write(out, all, id, RUN_BYTES);
      store.put(key, out.toBytes());
    }
  }

  public void release() {
    tree = null;
    heapBytes = 0;
  }

  long heapBytes() {
    return heapBytes;
  }

  private static long heapBytes(CallTree tree, int fromId) {
    long bytes = 0;
    for (int id = fromId; id < tree.size(); id++) {
      bytes += tree.node(id).heapBytes();
    }
    return bytes;
  }
}
