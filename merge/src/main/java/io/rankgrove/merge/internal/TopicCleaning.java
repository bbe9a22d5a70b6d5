package io.rankgrove.merge.internal;

import io.rankgrove.merge.internal.topology.MergeTopology;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.AlterConfigOp.OpType;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;

/**
 * Makes the embedded broker compact soon after a deletion. Kafka waits until most of a log is new,
 * and tombstones are too small to bring that about. Compacting rewrites the whole log, so the
 * threshold is lifted only for a while, once deletions have ceased and their segments can close.
 */
final class TopicCleaning {
  private static final Duration FROM = MergeTopology.COMPACTED_SEGMENT.multipliedBy(2);
  private static final Duration UNTIL = FROM.plusMinutes(1);

  private final Admin admin;
  private final List<String> topics;
  private volatile long lastDeletionNs = System.nanoTime() - UNTIL.toNanos();

  /** At first true, since an earlier process may have ended with the threshold lifted. */
  private boolean lifted = true;

  TopicCleaning(Admin admin, List<String> topics) {
    this.admin = admin;
    this.topics = topics;
  }

  /** Called by any thread. */
  void jobDeleted() {
    lastDeletionNs = System.nanoTime();
  }

  /** Called every few seconds by one thread. */
  void adjust() throws InterruptedException, ExecutionException {
    long sinceNs = System.nanoTime() - lastDeletionNs;
    boolean wanted = sinceNs >= FROM.toNanos() && sinceNs < UNTIL.toNanos();
    if (wanted == lifted) {
      return;
    }
    AlterConfigOp change =
        new AlterConfigOp(
            new ConfigEntry(TopicConfig.MIN_CLEANABLE_DIRTY_RATIO_CONFIG, "0"),
            wanted ? OpType.SET : OpType.DELETE);
    Map<ConfigResource, Collection<AlterConfigOp>> changes = new HashMap<>();
    for (String topic : topics) {
      changes.put(new ConfigResource(ConfigResource.Type.TOPIC, topic), List.of(change));
    }
    admin.incrementalAlterConfigs(changes).all().get();
    lifted = wanted;
  }
}
