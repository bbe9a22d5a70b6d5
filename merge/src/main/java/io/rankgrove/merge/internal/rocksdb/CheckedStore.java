package io.rankgrove.merge.internal.rocksdb;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.internal.base.DiskErrors;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.errors.ProcessorStateException;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.internals.RocksDBStore;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.DBOptions;
import org.rocksdb.FlushOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/**
 * Kafka Streams' store on RocksDB, which also tells when its files cannot be trusted: it reports
 * damage on whichever thread meets it, and keeps the stamp of its {@link StoreDirectory}.
 */
public final class CheckedStore extends RocksDBStore {
  /** The Streams property that holds the {@link DamageListener}. */
  public static final String DAMAGE_LISTENER = "rankgrove.store.damage.listener";

  private static final String METRICS_SCOPE = "rocksdb";
  private static final Duration STAMP_EVERY = Duration.ofHours(1);

  private DamageListener listener = damage -> {};
  private List<ColumnFamilyHandle> families = List.of();
  private Map<TopicPartition, Long> committed = Map.of();
  private long stampDueNs;

  /** Called on the thread that meets the damage. */
  public interface DamageListener {
    void damaged(DamagedStoreException damage);
  }

  private CheckedStore(String name) {
    super(name, METRICS_SCOPE);
  }

  public static KeyValueBytesStoreSupplier supplier(String name) {
    return new KeyValueBytesStoreSupplier() {
      @Override
      public String name() {
        return name;
      }

      @Override
      public KeyValueStore<Bytes, byte[]> get() {
        return new CheckedStore(name);
      }

      @Override
      public String metricsScope() {
        return METRICS_SCOPE;
      }
    };
  }

  @Override
  public void init(StateStoreContext context, StateStore root) {
    if (context.appConfigs().get(DAMAGE_LISTENER) instanceof DamageListener given) {
      listener = given;
    }
    // Not sooner, because a store that has just been opened may be far behind.
    stampDueNs = System.nanoTime() + STAMP_EVERY.toNanos();
    super.init(context, root);
  }

  @Override
  protected List<ColumnFamilyHandle> openRocksDB(
      DBOptions options, ColumnFamilyDescriptor first, ColumnFamilyDescriptor... others) {
    if (directory().isEmpty()) {
      stamp();
    }
    try {
      families = super.openRocksDB(options, first, others);
    } catch (ProcessorStateException e) {
      if (e.getCause() instanceof RocksDBException cause) {
        throwIfDamage(cause);
      }
      throw e;
    }
    try {
      databaseField().set(this, new CheckedDatabase(database(), this::throwIfDamage));
    } catch (ReflectiveOperationException e) {
      throw movedElsewhere(e);
    }
    return families;
  }

  @Override
  public synchronized void commit(Map<TopicPartition, Long> offsets) {
    super.commit(offsets);
    if (isOpen() && System.nanoTime() - stampDueNs > 0 && !offsets.equals(committed)) {
      // There is no write-ahead log, so only what is flushed outlasts a crash.
      try (FlushOptions waiting = new FlushOptions().setWaitForFlush(true)) {
        database().flush(waiting, families);
      } catch (RocksDBException e) {
        throwIfDamage(e);
        throw new ProcessorStateException("cannot write to " + dbDir, e);
      }
      stamp();
      stampDueNs = System.nanoTime() + STAMP_EVERY.toNanos();
    }
    committed = new HashMap<>(offsets);
  }

  /** Valid until the store closes. */
  RocksDB database() {
    try {
      return (RocksDB) requireNonNull(databaseField().get(this));
    } catch (ReflectiveOperationException e) {
      throw movedElsewhere(e);
    }
  }

  /** A new store would not help where the system is short of something, or the lock is taken. */
  @Nullable DamagedStoreException reportIfDamage(RocksDBException error) {
    String message = String.valueOf(error.getMessage());
    if (DiskErrors.isFull(error)
        || message.contains("Too many open files")
        || message.contains("/LOCK")) {
      return null;
    }
    DamagedStoreException damage = new DamagedStoreException(dbDir.toPath(), error);
    listener.damaged(damage);
    return damage;
  }

  private void throwIfDamage(RocksDBException error) {
    DamagedStoreException damage = reportIfDamage(error);
    if (damage != null) {
      throw damage;
    }
  }

  private StoreDirectory directory() {
    return new StoreDirectory(dbDir.toPath());
  }

  private void stamp() {
    try {
      directory().stamp();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Kafka Streams has no public way to a store's database. */
  private static Field databaseField() throws NoSuchFieldException {
    Field field = RocksDBStore.class.getDeclaredField("db");
    field.setAccessible(true);
    return field;
  }

  private static LinkageError movedElsewhere(ReflectiveOperationException cause) {
    return new LinkageError("this version of Kafka Streams keeps RocksDB elsewhere", cause);
  }
}
