package io.rankgrove.merge.internal.store;

import io.rankgrove.merge.internal.store.StoreKeys.Kind;
import io.rankgrove.merge.internal.store.StoreView.Cursor;
import io.rankgrove.model.Node;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.schemas.internal.AvroWriter;
import java.util.Map;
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

  /** A node, its label's two objects and its places in the tree's arrays. */
  private static final int NODE_BYTES = 120;

  private static final int TEXT_BYTES = 100;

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

  /** What a shape would add if none of its nodes were known. */
  public static long heapBytes(Shape shape) {
    long bytes = 0;
    for (int position = 0; position < shape.size(); position++) {
      bytes += heapBytes(shape.node(position));
    }
    return bytes;
  }

  private static long heapBytes(CallTree tree, int fromId) {
    long bytes = 0;
    for (int id = fromId; id < tree.size(); id++) {
      bytes += heapBytes(tree.node(id));
    }
    return bytes;
  }

  private static long heapBytes(Node node) {
    return NODE_BYTES
        + node.label().length()
        + heapBytes(node.attributes())
        + heapBytes(node.annotations());
  }

  static long heapBytes(Map<String, String> texts) {
    long bytes = 0;
    if (!texts.isEmpty()) {
      for (Map.Entry<String, String> text : texts.entrySet()) {
        bytes += TEXT_BYTES + text.getKey().length() + text.getValue().length();
      }
    }
    return bytes;
  }
}
