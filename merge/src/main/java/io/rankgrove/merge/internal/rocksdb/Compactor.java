package io.rankgrove.merge.internal.rocksdb;

import java.util.concurrent.CompletableFuture;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.state.internals.WrappedStateStore;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes RocksDB drop deleted values, in the background. Left alone it does so only as new data
 * pushes it to, so a quiet server would keep a deleted job on disk. Used by the task's thread,
 * which must close it before the store.
 */
public final class Compactor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Compactor.class);

  /** A compaction rewrites the whole store, so it may take only a share of the time. */
  private static final int REST_PER_WORK = 20;

  private final CheckedStore store;
  private final RocksDB database;
  private final CompactRangeOptions options = new CompactRangeOptions();
  private CompletableFuture<Void> running = CompletableFuture.completedFuture(null);
  private volatile long restUntilNs = System.nanoTime();

  public Compactor(StateStore store) {
    this.store = checked(store);
    database = this.store.database();
  }

  /** Returns false if it is too soon after the last one. */
  public boolean tryStart() {
    if (!running.isDone() || System.nanoTime() - restUntilNs < 0) {
      return false;
    }
    running =
        CompletableFuture.runAsync(
            this::compact, work -> new Thread(work, "rankgrove-compactor").start());
    return true;
  }

  @Override
  public void close() {
    options.setCanceled(true);
    running.join();
    options.close();
  }

  private void compact() {
    long startNs = System.nanoTime();
    try {
      database.compactRange(null, null, null, options);
    } catch (RocksDBException e) {
      if (!options.canceled()) {
        LOG.warn("The space of deleted jobs could not be freed", e);
        store.reportIfDamage(e);
      }
    }
    long endNs = System.nanoTime();
    restUntilNs = endNs + REST_PER_WORK * (endNs - startNs);
  }

  private static CheckedStore checked(StateStore store) {
    StateStore inner = store;
    while (inner instanceof WrappedStateStore<?, ?, ?> wrapper) {
      inner = wrapper.wrapped();
    }
    return (CheckedStore) inner;
  }
}
