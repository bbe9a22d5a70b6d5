package io.rankgrove.merge.internal.store;

import org.apache.kafka.common.serialization.BytesSerializer;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.internals.ChangeLoggingKeyValueBytesStore;
import org.apache.kafka.streams.state.internals.WrappedStateStore;
import org.jspecify.annotations.Nullable;

/** A store as its own task reads and writes it, with what is not committed yet. */
public final class TaskStore implements StoreView {
  private final KeyValueStore<Bytes, byte[]> store;

  /** Goes past the layer that meters and serialises, which has nothing to do for plain bytes. */
  public TaskStore(KeyValueStore<Bytes, byte[]> store) {
    ChangeLoggingKeyValueBytesStore logged =
        store instanceof WrappedStateStore<?, ?, ?> wrapper
            ? wrapper.findInner(ChangeLoggingKeyValueBytesStore.class)
            : null;
    this.store = logged == null ? store : logged;
  }

  @Override
  public byte @Nullable [] get(Bytes key) {
    return store.get(key);
  }

  @Override
  public Cursor scan(Bytes prefix) {
    return cursor(store.prefixScan(prefix, new BytesSerializer()));
  }

  /** The same for the keys from one up to another, both included. */
  public Cursor scan(Bytes first, Bytes last) {
    return cursor(store.range(first, last));
  }

  private static Cursor cursor(KeyValueIterator<Bytes, byte[]> entries) {
    return new Cursor() {
      @Override
      public @Nullable KeyValue<Bytes, byte[]> next() {
        return entries.hasNext() ? entries.next() : null;
      }

      @Override
      public void close() {
        entries.close();
      }
    };
  }

  /** Null deletes the entry. */
  public void put(Bytes key, byte @Nullable [] value) {
    store.put(key, value);
  }

  public void deleteAll(Bytes prefix) {
    forEach(prefix, (key, value) -> put(key, null));
  }
}
