package io.rankgrove.merge.internal.rocksdb;

import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.WriteBufferManager;

/**
 * Bounds RocksDB's memory across all stores of the process. Kafka Streams makes an instance per
 * store, by reflection.
 */
public final class RocksDbTuning implements RocksDBConfigSetter {
  /** The Streams property that holds the bound, in bytes. The first store to open fixes it. */
  public static final String MEMORY_BYTES = "rankgrove.rocksdb.memory.bytes";

  private static final long WRITE_BUFFER_BYTES = 64L << 20;

  /** Lives as long as the process, since any store may still be using it. */
  private record Shared(Cache cache, WriteBufferManager writeBuffers) {}

  private static @Nullable Shared shared;

  @Override
  public void setConfig(String storeName, Options options, Map<String, Object> properties) {
    Shared memory = shared(Long.parseLong(String.valueOf(properties.get(MEMORY_BYTES))));
    BlockBasedTableConfig table = (BlockBasedTableConfig) options.tableFormatConfig();
    table.setBlockCache(memory.cache).setCacheIndexAndFilterBlocks(true);
    options.setTableFormatConfig(table);
    options.setWriteBufferManager(memory.writeBuffers);
    // A block that is rewritten while it is still in the buffer goes to disk only once.
    options.setWriteBufferSize(WRITE_BUFFER_BYTES);
  }

  @Override
  public void close(String storeName, Options options) {}

  private static synchronized Shared shared(long bytes) {
    if (shared == null) {
      Cache cache = new LRUCache(bytes);
      // Memtables are charged to the cache, so its size bounds both.
      shared = new Shared(cache, new WriteBufferManager(bytes * 3 / 4, cache));
    }
    return shared;
  }
}
