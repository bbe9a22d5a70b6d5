package io.rankgrove.merge.internal;

import io.rankgrove.merge.internal.topology.MergeListener;
import io.rankgrove.model.Limits;
import io.rankgrove.schemas.KafkaSettings;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How to run a merger.
 *
 * @param stallAfter how long an incomplete job may be quiet before it counts as stalled
 * @param partitions of the fragments topic, if the merger has to create it
 * @param ownBroker whether the broker serves this merger alone, which then trims what it has merged
 * @param peers how instances reach each other; null for one that runs alone
 * @param storeMemoryBytes the bound on RocksDB's caches and write buffers in this process
 */
public record MergerSettings(
    KafkaSettings kafka,
    Path stateDirectory,
    Limits limits,
    Duration stallAfter,
    int partitions,
    boolean ownBroker,
    @Nullable Peers peers,
    int standbyReplicas,
    long storeMemoryBytes,
    MergeListener listener) {

  public static final Duration DEFAULT_STALL_AFTER = Duration.ofSeconds(60);
  public static final int DEFAULT_PARTITIONS = 4;
  public static final long DEFAULT_STORE_MEMORY_BYTES = 128L << 20;

  /** The settings of a merger that runs alone. */
  public static MergerSettings alone(
      KafkaSettings kafka,
      Path stateDirectory,
      Limits limits,
      Duration stallAfter,
      boolean ownBroker) {
    return new MergerSettings(
        kafka,
        stateDirectory,
        limits,
        stallAfter,
        DEFAULT_PARTITIONS,
        ownBroker,
        null,
        0,
        DEFAULT_STORE_MEMORY_BYTES,
        MergeListener.NONE);
  }
}
