package io.rankgrove.merge.internal.active;

import io.rankgrove.merge.internal.rocksdb.DamagedStoreException;
import io.rankgrove.merge.internal.store.StoreView.Cursor;
import io.rankgrove.model.InvalidFragmentException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.jspecify.annotations.Nullable;

/**
 * Lets other threads read a partition while its task merges. A reader holds the task up only while
 * it takes its snapshot, between two records. It then reads its scans under a second lock, which
 * the task takes only to close, since RocksDB crashes the process on a read after that.
 */
final class PartitionLock {
  /** Fair, or a task with a backlog would never let a reader in. */
  private final ReentrantLock state = new ReentrantLock(true);

  private final ReadWriteLock scans = new ReentrantReadWriteLock();
  private final Supplier<RuntimeException> whenClosed;
  private volatile boolean open = true;
  private boolean unflushed;

  /** A store that goes on as a standby stays open, and would keep the files that these read. */
  private final Set<Cursor> shared = ConcurrentHashMap.newKeySet();

  PartitionLock(Supplier<RuntimeException> whenClosed) {
    this.whenClosed = whenClosed;
  }

  /** A damaged store is about to be closed and rebuilt, so a reader is told the same as then. */
  <T> T read(Supplier<T> action) {
    try {
      return locked(action);
    } catch (DamagedStoreException e) {
      throw whenClosed.get();
    }
  }

  private <T> T locked(Supplier<T> action) {
    state.lock();
    try {
      requireOpen();
      return action.get();
    } finally {
      state.unlock();
    }
  }

  /** Any failure but a refusal may have left half a record, which nobody must see. */
  <T> T write(Supplier<T> action) {
    return locked(
        () -> {
          unflushed = true;
          try {
            return action.get();
          } catch (InvalidFragmentException refusal) {
            throw refusal;
          } catch (RuntimeException | Error e) {
            open = false;
            throw e;
          }
        });
  }

  void runIfFree(Runnable action) {
    if (state.tryLock()) {
      try {
        action.run();
      } finally {
        state.unlock();
      }
    }
  }

  /** Throws if something is unflushed that is lost or torn, so that the commit cannot go ahead. */
  void flush(Runnable action) {
    if (open || unflushed) {
      write(
          () -> {
            action.run();
            return action;
          });
      unflushed = false;
    }
  }

  /** Waits for the reads that are under way, and then runs the action. */
  void close(Runnable action) {
    state.lock();
    scans.writeLock().lock();
    try {
      open = false;
      shared.forEach(Cursor::close);
      shared.clear();
      action.run();
    } finally {
      scans.writeLock().unlock();
      state.unlock();
    }
  }

  /** The scan, for use by any thread and without the first lock. */
  Cursor share(Cursor cursor) {
    shared.add(cursor);
    return new Cursor() {
      @Override
      public @Nullable KeyValue<Bytes, byte[]> next() {
        scans.readLock().lock();
        try {
          requireOpen();
          return cursor.next();
        } catch (DamagedStoreException e) {
          throw whenClosed.get();
        } finally {
          scans.readLock().unlock();
        }
      }

      @Override
      public void close() {
        scans.readLock().lock();
        try {
          if (shared.remove(cursor)) {
            cursor.close();
          }
        } finally {
          scans.readLock().unlock();
        }
      }
    };
  }

  private void requireOpen() {
    if (!open) {
      throw whenClosed.get();
    }
  }
}
