package io.rankgrove.merge.internal.topology;

import io.rankgrove.merge.internal.store.JobSource;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/** The partitions whose tasks are running on this instance. Thread-safe. */
public final class OwnedPartitions {
  private static final Duration LOOK_EVERY = Duration.ofMillis(20);

  private final int count;
  private final Map<Integer, OwnedPartition> owned = new ConcurrentHashMap<>();
  private volatile boolean stopping;

  /** Starts with none, of so many that all instances have together. */
  public OwnedPartitions(int count) {
    this.count = count;
  }

  public int count() {
    return count;
  }

  public boolean has(int partition) {
    return find(partition).isPresent();
  }

  /** The partition's jobs, including all that any answer or receipt has shown of them. */
  public Optional<JobSource> read(int partition) {
    return find(partition).map(OwnedPartition::read);
  }

  /**
   * For each partition, the first offset that must stay in the fragments topic. It can be below the
   * group's committed one. A partition that is left out must not be trimmed by this instance.
   */
  public Map<Integer, Long> neededFrom() {
    Map<Integer, Long> offsets = new HashMap<>();
    for (int partition : owned.keySet()) {
      find(partition)
          .ifPresent(it -> it.neededFrom().ifPresent(offset -> offsets.put(partition, offset)));
    }
    return offsets;
  }

  /**
   * Has all sums written to the stores, from now on, and waits a while for that to be committed.
   */
  public void checkpointForStop(Duration timeout) {
    stopping = true;
    long deadline = System.nanoTime() + timeout.toNanos();
    while (owned.values().stream()
            .anyMatch(partition -> partition.isOwned() && partition.isBehind())
        && System.nanoTime() - deadline < 0) {
      LockSupport.parkNanos(LOOK_EVERY.toNanos());
    }
  }

  boolean isStopping() {
    return stopping;
  }

  OwnedPartition own(int partition, JobSource jobs) {
    OwnedPartition fresh = new OwnedPartition(partition, jobs);
    owned.put(partition, fresh);
    return fresh;
  }

  private Optional<OwnedPartition> find(int partition) {
    return Optional.ofNullable(owned.get(partition)).filter(OwnedPartition::isOwned);
  }
}
