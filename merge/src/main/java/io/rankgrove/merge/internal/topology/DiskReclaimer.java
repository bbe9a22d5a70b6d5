package io.rankgrove.merge.internal.topology;

import io.rankgrove.merge.internal.rocksdb.Compactor;
import java.util.function.Consumer;
import org.apache.kafka.streams.processor.StateStore;

/** Gets the disk space of deleted jobs back, even if nothing more arrives. */
final class DiskReclaimer implements AutoCloseable {
  /** Long after the commit, so that the deletion has reached RocksDB. */
  private static final long COMPACT_AFTER_MS = 2_000;

  private static final long ROLL_AFTER_MS = 2 * MergeTopology.COMPACTED_SEGMENT.toMillis();

  private final TaskTimers timers;
  private final Compactor compactor;
  private final TaskTimers.Alarm compaction;
  private final JobScheduler rolls;

  /**
   * Kafka compacts only closed segments, and closes one only when a record comes after its time.
   *
   * @param writeAgain writes something harmless to the topics that hold a job's tombstones
   */
  DiskReclaimer(TaskTimers timers, StateStore store, Consumer<String> writeAgain) {
    this.timers = timers;
    compactor = new Compactor(store);
    compaction = timers.alarm(this::compact);
    rolls = timers.perJob(writeAgain);
  }

  void deleted(String job) {

    compactSoon();
    rolls.add(job, timers.nowMs() + ROLL_AFTER_MS);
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
    compaction.ringAt(timers.nowMs() + COMPACT_AFTER_MS);
  }
}
