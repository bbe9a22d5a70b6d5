package io.rankgrove.merge.internal.topology;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.apache.kafka.streams.processor.internals.InternalProcessorContext;
import org.apache.kafka.streams.processor.internals.ProcessorRecordContext;
import org.apache.kafka.streams.processor.internals.RecordCollector;
import org.apache.kafka.streams.processor.internals.RecordCollectorImpl;
import org.apache.kafka.streams.processor.internals.StreamsProducer;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.internals.AbstractStoreBuilder;
import org.apache.kafka.streams.state.internals.WrappedStateStore;
import org.jspecify.annotations.Nullable;

/**
 * A store that tells its processor of commits, for which Kafka Streams has no public way. Streams
 * flushes the caches of a task's stores just before it commits, and commits the stores just after.
 */
final class CommitHookStore extends WrappedStateStore<KeyValueStore<Bytes, byte[]>, Bytes, byte[]> {
  /** Is called on the task's thread. */
  interface Hooks {
    /** May write to the store. It is also called before a transaction is given up. */
    default void beforeCommit() {}

    default void afterCommit() {}
  }

  private record Attached(
      Hooks hooks, InternalProcessorContext<?, ?> context, BooleanSupplier inTransaction) {}

  private @Nullable Attached task;

  private CommitHookStore(KeyValueStore<Bytes, byte[]> store) {
    super(store);
  }

  static StoreBuilder<CommitHookStore> builder(StoreBuilder<KeyValueStore<Bytes, byte[]>> inner) {
    return new AbstractStoreBuilder<Bytes, byte[], CommitHookStore>(
        inner.name(), Serdes.Bytes(), Serdes.ByteArray(), Time.SYSTEM) {
      @Override
      public CommitHookStore build() {
        return new CommitHookStore(inner.build());
      }
    }.withLoggingEnabled(inner.logConfig());
  }

  /** They stay past the processor's close, since the last commit ends after that. */
  void attach(ProcessingContext context, Hooks hooks) {
    task = new Attached(hooks, (InternalProcessorContext<?, ?>) context, inTransaction(context));
  }

  @Override
  public void flushCache() {
    Attached attached = task;
    if (attached == null) {
      return;
    }
    CommitPace.ofThisThread().began(System.currentTimeMillis());
    // A changelog record takes its time from the record in hand, and there is none.
    ProcessorRecordContext before = attached.context.recordContext();
    attached.context.setRecordContext(
        new ProcessorRecordContext(System.currentTimeMillis(), -1, -1, null, new RecordHeaders()));
    try {
      attached.hooks.beforeCommit();
    } finally {
      attached.context.setRecordContext(before);
    }
  }

  /**
   * Streams 4.4.0 also calls this after a transaction has failed to commit at a stop, which would
   * put into RocksDB what the changelog lacks. It gives no offsets for a store that it discards.
   */
  @Override
  public void commit(Map<TopicPartition, Long> changelogOffsets) {
    Attached attached = task;
    if (attached == null || changelogOffsets.isEmpty()) {
      super.commit(changelogOffsets);
    } else if (!attached.inTransaction.getAsBoolean()) {
      super.commit(changelogOffsets);
      CommitPace.ofThisThread().ended(System.currentTimeMillis());
      attached.hooks.afterCommit();
    }
  }

  /** The store goes on as a standby. */
  @Override
  public void clearCache() {
    task = null;
  }

  @Override
  public void close() {
    task = null;
    super.close();
  }

  /** A transaction whose commit has failed still counts as open. */
  private static BooleanSupplier inTransaction(ProcessingContext context) {
    try {
      Field holder = RecordCollectorImpl.class.getDeclaredField("streamsProducer");
      Field inFlight = StreamsProducer.class.getDeclaredField("transactionInFlight");
      AccessibleObject.setAccessible(new Field[] {holder, inFlight}, true);
      Object producer = holder.get(((RecordCollector.Supplier) context).recordCollector());
      return () -> {
        try {
          return inFlight.getBoolean(producer);
        } catch (IllegalAccessException e) {
          throw new LinkageError("the field was made accessible", e);
        }
      };
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this version of Kafka Streams keeps its transaction elsewhere", e);
    }
  }
}
