package io.rankgrove.merge.internal;

import io.rankgrove.merge.internal.rocksdb.DamagedStoreException;
import io.rankgrove.merge.internal.rocksdb.StoreDirectory;
import io.rankgrove.merge.internal.topology.MergeTopology;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.schemas.Topics;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes the stores of this instance that cannot be trusted, so that Kafka Streams rebuilds them
 * from their changelogs. Used by one thread, while no store is open. It throws {@link
 * BadInputException} rather than delete one whose changelog has lost records.
 *
 * <p>A store that resumes its changelog after Kafka has dropped tombstones keeps what those
 * deleted. Kafka Streams' own remedy, {@code state.cleanup.dir.max.age.ms}, goes by the time of a
 * directory that writes to the store do not change, and so would rebuild stores that are current.
 */
final class LocalStores {
  /** How long a store may have been out of touch with its changelog. */
  static final Duration TRUSTED_FOR = TopicRules.TOMBSTONES_KEPT.dividedBy(2);

  private static final Logger LOG = LoggerFactory.getLogger(LocalStores.class);
  private static final int REBUILDS_PER_DAY = 2;

  /** From a log's last record to its end: that record, and the marker of its transaction. */
  private static final int LAST_RECORD_TO_END = 2;

  private final Admin admin;
  private final Topics topics;
  private final Path tasks;
  private final List<Path> rebuilt = new ArrayList<>();
  private Instant countedSince = Instant.now();

  LocalStores(Admin admin, Topics topics, Path stateDirectory) {
    this.admin = admin;
    this.topics = topics;
    tasks = stateDirectory.resolve(StreamsProperties.applicationId(topics));
  }

  /** Deletes those that are too old, unless their changelogs have gained nothing since. */
  void deleteOutdated() throws IOException, InterruptedException, ExecutionException {
    for (StoreDirectory store : StoreDirectory.allIn(tasks)) {
      if (store.wasInSyncAfter(Instant.now().minus(TRUSTED_FOR))) {
        continue;
      }
      if (hasWholeChangelog(store)) {
        store.stamp();
      } else {
        requireRebuildable(List.of(store));
        LOG.info("The store in {} may have missed deletions, and is rebuilt", store.path());
        store.delete();
      }
    }
  }

  /**
   * The changelogs that have lost records and have no store here. Throws if a store ends before its
   * changelog starts, since Kafka Streams would delete it.
   */
  Set<TopicPartition> unbuildable() throws IOException, InterruptedException, ExecutionException {
    Map<TopicPartition, Long> starts = new HashMap<>(truncated());
    for (StoreDirectory store : StoreDirectory.allIn(tasks)) {
      TopicPartition changelog = changelogOf(store);
      Long start = starts.get(changelog);
      OptionalLong last = start == null ? OptionalLong.empty() : store.offsetIn(changelog);
      if (start != null && last.isPresent()) {
        if (last.getAsLong() + 1 < start) {
          throw TruncatedChangelogs.cannotBuildFrom(changelog);
        }
        starts.remove(changelog);
      }
    }
    return Set.copyOf(starts.keySet());
  }

  void deleteAll() throws IOException, InterruptedException, ExecutionException {
    List<StoreDirectory> all = StoreDirectory.allIn(tasks);
    requireRebuildable(all);
    for (StoreDirectory store : all) {
      store.delete();
    }
  }

  /** Throws {@link OperationFailedException} if rebuilding this store has not helped before. */
  void deleteDamaged(DamagedStoreException damage)
      throws IOException, InterruptedException, ExecutionException {
    StoreDirectory store = new StoreDirectory(damage.directory());
    requireRebuildable(List.of(store));
    if (countedSince.plus(Duration.ofDays(1)).isBefore(Instant.now())) {
      countedSince = Instant.now();
      rebuilt.clear();
    }
    if (Collections.frequency(rebuilt, damage.directory()) == REBUILDS_PER_DAY) {
      throw new OperationFailedException(
          damage.getMessage()
              + ", although it was rebuilt twice; check the disk, or move the data directory to another",
          damage);
    }
    rebuilt.add(damage.directory());
    LOG.warn("Rebuilding from Kafka, because {}", damage.getMessage());
    store.delete();
  }

  private void requireRebuildable(List<StoreDirectory> stores)
      throws InterruptedException, ExecutionException {
    Map<TopicPartition, Long> truncated = truncated();
    for (StoreDirectory store : stores) {
      if (truncated.containsKey(changelogOf(store))) {
        throw TruncatedChangelogs.cannotBuildFrom(changelogOf(store));
      }
    }
  }

  private Map<TopicPartition, Long> truncated() throws InterruptedException, ExecutionException {
    return TruncatedChangelogs.among(
        admin,
        List.of(
            TopicRules.changelog(topics, MergeTopology.JOBS),
            TopicRules.changelog(topics, MergeTopology.TREES)));
  }

  private TopicPartition changelogOf(StoreDirectory store) {
    return new TopicPartition(TopicRules.changelog(topics, store.store()), store.partition());
  }

  private boolean hasWholeChangelog(StoreDirectory store)
      throws InterruptedException, ExecutionException {
    TopicPartition changelog = changelogOf(store);
    long end =
        admin
            .listOffsets(Map.of(changelog, OffsetSpec.latest()))
            .partitionResult(changelog)
            .get()
            .offset();
    return store.offsetIn(changelog).stream().anyMatch(last -> end - last <= LAST_RECORD_TO_END);
  }
}
