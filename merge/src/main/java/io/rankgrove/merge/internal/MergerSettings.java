package io.rankgrove.merge.internal;

import io.rankgrove.merge.internal.topology.JobWatcher;
import io.rankgrove.merge.internal.topology.MergeListener;
import io.rankgrove.model.Limits;
import io.rankgrove.schemas.KafkaSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * How to run a merger.
 *
 * @param stallAfter how long an incomplete job may be quiet before it counts as stalled
 * @param partitions of the fragments topic, if the merger has to create it
 * @param sharedOptions the options that decide how a job is merged, as a user would type them;
 *     instances that differ in these do not run together
 * @param ownBroker whether the broker runs in this process
 * @param peers how instances reach each other
 * @param storeMemoryBytes the bound on RocksDB's caches and write buffers in this process
 */
public record MergerSettings(
    KafkaSettings kafka,
    Path stateDirectory,
    Limits limits,
    Duration stallAfter,
    boolean keepsHistory,
    boolean publishesPaths,
    Duration checkpointWithin,
    int partitions,
    List<String> sharedOptions,
    boolean ownBroker,
    Peers peers,
    int standbyReplicas,
    long storeMemoryBytes,
    MergeListener listener,
    JobWatcher watcher) {}
