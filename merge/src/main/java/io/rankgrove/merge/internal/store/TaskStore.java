package io.rankgrove.merge.internal.store;

import io.rankgrove.merge.internal.store.StoreView.Cursor;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.internals.CachingKeyValueStore;
import org.apache.kafka.streams.state.internals.WrappedStateStore;
import org.jspecify.annotations.Nullable;

/**
 * A store as its own task reads and writes it. The few entries that every fragment rewrites go
 * through the record cache, and so are logged once a commit. All others bypass it: they would only
 * evict those, and keep the garbage collector busy.
 */
public final class TaskStore implements StoreView {
  private final KeyValueStore<Bytes, byte[]> direct;
  private final @Nullable CachingKeyValueStore cache;

  public TaskStore(KeyValueStore<Bytes, byte[]> store) {
    // Kafka Streams has no public way past a store's cache.
    StateStore inner = store;
    while (!(inner instanceof CachingKeyValueStore)
        && inner instanceof WrappedStateStore<?, ?, ?> wrapper) {
      inner = wrapper.wrapped();
    }
    cache = inner instanceof CachingKeyValueStore found ? found : null;
    direct = cache == null ? store : cache.wrapped();
  }

  @Override
  public byte @Nullable [] get(Bytes key) {
    return storeOf(key).get(key);
  }

  @Override
  public Cursor scan(Bytes prefix) {
    if (cache != null) {
      cache.flushCache();
    }
    return StoreView.of(direct).scan(prefix);
  }

  /** Null deletes the entry. */
  public void put(Bytes key, byte @Nullable [] value) {
    storeOf(key).put(key, value);
  }

  public void deleteAll(Bytes prefix) {
    forEach(prefix, (key, value) -> put(key, null));
  }

  private KeyValueStore<Bytes, byte[]> storeOf(Bytes key) {
    return cache != null && StoreKeys.isSharedByRanks(key) ? cache : direct;
  }
}
