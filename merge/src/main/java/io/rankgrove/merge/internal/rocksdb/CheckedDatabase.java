package io.rankgrove.merge.internal.rocksdb;

import java.util.function.Consumer;
import org.apache.kafka.streams.errors.ProcessorStateException;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/**
 * An open database as Kafka Streams uses it, with every error passed to a handler. RocksDB ends a
 * scan at a block that it cannot read, and says so only in a status that Kafka Streams never asks
 * for, so part of a job would pass for all of it.
 */
final class CheckedDatabase extends RocksDB {
  private final RocksDB owner;
  private final Consumer<RocksDBException> onError;

  /** Shares the native database of the owner. The handler may throw an exception of its own. */
  CheckedDatabase(RocksDB owner, Consumer<RocksDBException> onError) {
    super(owner.getNativeHandle());
    this.owner = owner;
    this.onError = onError;
  }

  @Override
  public byte @Nullable [] get(ColumnFamilyHandle family, byte[] key) throws RocksDBException {
    try {
      return owner.get(family, key);
    } catch (RocksDBException e) {
      throw handled(e);
    }
  }

  @Override
  public byte @Nullable [] get(ColumnFamilyHandle family, ReadOptions options, byte[] key)
      throws RocksDBException {
    try {
      return owner.get(family, options, key);
    } catch (RocksDBException e) {
      throw handled(e);
    }
  }

  /** Damage that a compaction has met shows here. */
  @Override
  public void write(WriteOptions options, WriteBatch batch) throws RocksDBException {
    try {
      owner.write(options, batch);
    } catch (RocksDBException e) {
      throw handled(e);
    }
  }

  @Override
  public RocksIterator newIterator(ColumnFamilyHandle family) {
    return new CheckedIterator(owner.newIterator(family));
  }

  @Override
  public RocksIterator newIterator(ColumnFamilyHandle family, ReadOptions options) {
    return new CheckedIterator(owner.newIterator(family, options));
  }

  @Override
  public void close() {
    disOwnNativeHandle();
    owner.close();
  }

  private RocksDBException handled(RocksDBException error) {
    onError.accept(error);
    return error;
  }

  private final class CheckedIterator extends RocksIterator {
    private final RocksIterator unchecked;

    CheckedIterator(RocksIterator unchecked) {
      super(owner, unchecked.getNativeHandle());
      this.unchecked = unchecked;
    }

    @Override
    public boolean isValid() {
      if (super.isValid()) {
        return true;
      }
      try {
        status();
        return false;
      } catch (RocksDBException e) {
        throw new ProcessorStateException("a scan broke off", handled(e));
      }
    }

    @Override
    public void close() {
      disOwnNativeHandle();
      unchecked.close();
    }
  }
}
