package io.rankgrove.merge.internal.topology;

import io.rankgrove.merge.internal.rocksdb.Compactor;
import java.util.function.Consumer;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.api.ProcessingContext;

/** Gets the disk space of deleted jobs back, even if nothing more arrives. */
final class DiskReclaimer implements AutoCloseable {
  /** Many commit intervals, so that the deletion has reached RocksDB. */
  private static final long COMPACT_AFTER_MS = 2_000;

  private static final long ROLL_AFTER_MS = 2 * MergeTopology.COMPACTED_SEGMENT.toMillis();
  private static final String WHOLE_STORE = "";

  private final ProcessingContext context;
  private final Compactor compactor;
  private final JobScheduler compactions;
  private final JobScheduler rolls;

  /**
   * Kafka compacts only closed segments, and closes one only when a record comes after its time.
   *
   * @param writeAgain writes something harmless to the topics that hold a job's tombstones
   */
  DiskReclaimer(ProcessingContext context, StateStore store, Consumer<String> writeAgain) {
    this.context = context;
    compactor = new Compactor(store);
    compactions = new JobScheduler(context, unused -> compact());
    rolls = new JobScheduler(context, writeAgain);
  }

  void deleted(String job) {
    compactions.remove(WHOLE_STORE);
    compactSoon();
    rolls.add(job, context.currentSystemTimeMs() + ROLL_AFTER_MS);
  }

  @Override
  public void close() {
    compactor.close();
  }

  private void compact() {
    if (!compactor.tryStart()) {
      compactSoon();
    }
  }

  private void compactSoon() {
    compactions.add(WHOLE_STORE, context.currentSystemTimeMs() + COMPACT_AFTER_MS);
  }
}
