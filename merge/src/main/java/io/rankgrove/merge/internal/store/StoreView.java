package io.rankgrove.merge.internal.store;

import java.util.function.BiConsumer;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.jspecify.annotations.Nullable;

/** The reads that a store offers. */
public interface StoreView {
  byte @Nullable [] get(Bytes key);

  /** The entries under a prefix, ascending, as they are at the moment of this call. */
  Cursor scan(Bytes prefix);

  /** An open scan. */
  interface Cursor extends AutoCloseable {
    Cursor EMPTY = () -> null;

    /** The next entry, or null after the last. */
    @Nullable KeyValue<Bytes, byte[]> next();

    @Override
    default void close() {}

    default void forEachRemaining(BiConsumer<Bytes, byte[]> action) {
      for (KeyValue<Bytes, byte[]> entry; (entry = next()) != null; ) {
        action.accept(entry.key, entry.value);
      }
    }
  }

  default void forEach(Bytes prefix, BiConsumer<Bytes, byte[]> action) {
    try (Cursor cursor = scan(prefix)) {
      cursor.forEachRemaining(action);
    }
  }
}
