package io.rankgrove.merge.internal.topology;

import io.rankgrove.merge.internal.store.JobSource;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;

/** The partitions whose tasks are running on this instance. Thread-safe. */
public final class OwnedPartitions {
  private final int count;
  private final IntFunction<ReadOnlyKeyValueStore<Bytes, byte[]>> committedStores;
  private final Map<Integer, OwnedPartition> owned = new ConcurrentHashMap<>();

  /**
   * Starts with none.
   *
   * @param count how many partitions all instances have together
   * @param committedStores gives the read-committed view of a partition's store of jobs
   */
  public OwnedPartitions(
      int count, IntFunction<ReadOnlyKeyValueStore<Bytes, byte[]>> committedStores) {
    this.count = count;
    this.committedStores = committedStores;
  }

  public int count() {
    return count;
  }

  public boolean has(int partition) {
    return find(partition).isPresent();
  }

  /** The partition's committed jobs, including every record whose sender has had its receipt. */
  public Optional<JobSource> read(int partition) {
    return find(partition).map(OwnedPartition::read);
  }

  OwnedPartition own(int partition) {
    OwnedPartition fresh = new OwnedPartition(partition, () -> committedStores.apply(partition));
    owned.put(partition, fresh);
    return fresh;
  }

  private Optional<OwnedPartition> find(int partition) {
    return Optional.ofNullable(owned.get(partition)).filter(OwnedPartition::isOwned);
  }
}
