package io.rankgrove.merge.internal.topology;

import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.apache.kafka.streams.processor.internals.InternalProcessorContext;
import org.apache.kafka.streams.processor.internals.ProcessorRecordContext;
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
    void beforeCommit();

    void afterCommit();
  }

  private @Nullable Hooks hooks;
  private @Nullable InternalProcessorContext<?, ?> context;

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
  void attach(Hooks taskHooks, ProcessingContext taskContext) {
    hooks = taskHooks;
    context = (InternalProcessorContext<?, ?>) taskContext;
  }

  @Override
  public void flushCache() {
    if (hooks != null && context != null) {
      // A changelog record takes its time from the record in hand, and there is none.
      ProcessorRecordContext before = context.recordContext();
      context.setRecordContext(
          new ProcessorRecordContext(
              System.currentTimeMillis(), -1, -1, null, new RecordHeaders()));
      try {
        hooks.beforeCommit();
      } finally {
        context.setRecordContext(before);
      }
    }
  }

  /** No offsets are given for a store that is being discarded as corrupt. */
  @Override
  public void commit(Map<TopicPartition, Long> changelogOffsets) {
    super.commit(changelogOffsets);
    if (hooks != null && !changelogOffsets.isEmpty()) {
      hooks.afterCommit();
    }
  }

  @Override
  public void close() {
    hooks = null;
    super.close();
  }
}
