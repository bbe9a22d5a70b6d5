package io.rankgrove.merge.internal.topology;

import io.rankgrove.merge.internal.store.JobReader;
import io.rankgrove.merge.internal.store.JobSource;
import io.rankgrove.merge.internal.store.StoreView;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * The committed side of a running task's store, for other threads. Each read holds a lock that the
 * task takes before its store closes, since RocksDB crashes the process on a read after that.
 */
final class OwnedPartition implements StoreView {
  private static final Duration COMMIT_WITHIN = Duration.ofSeconds(10);
  private static final Duration LOOK_EVERY = Duration.ofMillis(2);

  private final int number;
  private final Supplier<ReadOnlyKeyValueStore<Bytes, byte[]>> store;
  private final ReadWriteLock lock = new ReentrantReadWriteLock();
  private volatile boolean owned = true;
  private volatile long promisedOffset = -1;

  OwnedPartition(int number, Supplier<ReadOnlyKeyValueStore<Bytes, byte[]>> store) {
    this.number = number;
    this.store = store;
  }

  boolean isOwned() {
    return owned;
  }

  void giveUp() {
    lock.writeLock().lock();
    try {
      owned = false;
    } finally {
      lock.writeLock().unlock();
    }
  }

  void promise(long offset) {
    promisedOffset = offset;
  }

  /** The offset of the last record that queries see, or -1 if that cannot be told just now. */
  long committedOffset() {
    try {
      return new JobReader(this).progress();
    } catch (NotReadyException e) {
      return -1;
    }
  }

  /** Receipts go out with the transaction, and the store commits just after it; hence the wait. */
  JobSource read() {
    JobReader reader = new JobReader(this);
    long promised = promisedOffset;
    long deadline = System.nanoTime() + COMMIT_WITHIN.toNanos();
    while (reader.progress() < promised) {
      if (System.nanoTime() - deadline > 0) {
        throw new NotReadyException("partition " + number + " cannot commit just now");
      }
      LockSupport.parkNanos(LOOK_EVERY.toNanos());
    }
    return reader;
  }

  @Override
  public byte @Nullable [] get(Bytes key) {
    return whileOwned(() -> Optional.ofNullable(store.get().get(key))).orElse(null);
  }

  @Override
  public Cursor scan(Bytes prefix) {
    Cursor cursor = whileOwned(() -> StoreView.of(store.get()).scan(prefix));
    return new Cursor() {
      @Override
      public @Nullable KeyValue<Bytes, byte[]> next() {
        return whileOwned(() -> Optional.ofNullable(cursor.next())).orElse(null);
      }

      /** A store that closes, closes its scans itself. */
      @Override
      public void close() {
        lock.readLock().lock();
        try {
          if (owned) {
            cursor.close();
          }
        } finally {
          lock.readLock().unlock();
        }
      }
    };
  }

  private <T> T whileOwned(Supplier<T> read) {
    lock.readLock().lock();
    try {
      if (owned) {
        return read.get();
      }
    } catch (InvalidStateStoreException e) {
      throw new NotReadyException("partition " + number + " is being rebalanced", e);
    } finally {
      lock.readLock().unlock();
    }
    throw new NotReadyException("partition " + number + " is moving to another instance");
  }
}
