package io.rankgrove.merge.internal;

import static java.util.Objects.requireNonNull;

import io.rankgrove.merge.internal.topology.MergeTopology;
import io.rankgrove.model.BadInputException;
import io.rankgrove.schemas.Topics;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.schemas.internal.Receipt;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.streams.StreamsConfig;

/** Creates the topics that are missing, and checks that those found still fit together. */
final class TopicSetup {
  private static final int MERGING_PARTITIONS_PER_PUBLISHING = 16;
  private static final long SEGMENT_BYTES = 64L << 20;

  private static final long TRIMMED_SEGMENT_BYTES = 16L << 20;

  /** Small segments that roll often, because Kafka frees and compacts only closed ones. */
  private static final Map<String, String> SHARED =
      Map.of(
          TopicConfig.MAX_MESSAGE_BYTES_CONFIG, "" + InputRecords.MAX_BATCH_BYTES,
          TopicConfig.SEGMENT_BYTES_CONFIG, "" + SEGMENT_BYTES,
          TopicConfig.SEGMENT_MS_CONFIG, millis(Duration.ofMinutes(10)));

  static final Map<String, String> CHANGELOG =
      with(
          TopicConfig.SEGMENT_MS_CONFIG,
          millis(MergeTopology.COMPACTED_SEGMENT),
          TopicConfig.MAX_COMPACTION_LAG_MS_CONFIG,
          millis(Duration.ofHours(1)));

  private final Admin admin;
  private final MergerSettings settings;
  private final Topics topics;

  TopicSetup(Admin admin, MergerSettings settings) {
    this.admin = admin;
    this.settings = settings;
    topics = settings.kafka().topics();
  }

  /** Returns the fragments topic as it is. */
  TopicDescription run() throws InterruptedException, ExecutionException {
    Set<String> existing = admin.listTopics().names().get();
    int merging = settings.partitions();
    // The stored setting wins, so that a deleted topic is recreated as it was.
    for (String topic : List.of(topics.fragments(), changelog(MergeTopology.JOBS))) {
      merging = existing.contains(topic) ? describe(topic).partitions().size() : merging;
    }
    List<NewTopic> missing =
        wanted(merging).stream().filter(topic -> !existing.contains(topic.name())).toList();
    for (KafkaFuture<Void> creation : admin.createTopics(missing).values().values()) {
      try {
        creation.get();
      } catch (ExecutionException e) {
        // Another instance may be starting at the same time.
        if (!(e.getCause() instanceof TopicExistsException)) {
          throw e;
        }
      }
    }
    checkPartitionCounts();
    return describe(topics.fragments());
  }

  /** Throws {@link BadInputException} if a topic has gained partitions since it was first used. */
  void checkPartitionCounts() throws InterruptedException, ExecutionException {
    checkAgainstStore(topics.fragments(), MergeTopology.JOBS);
    checkAgainstStore(MergeTopology.partialsTopic(topics), MergeTopology.TREES);
  }

  /** The topics in which a deleted job stays until Kafka compacts them. */
  List<String> compactedTopics() {
    return List.of(topics.merged(), changelog(MergeTopology.JOBS), changelog(MergeTopology.TREES));
  }

  private void checkAgainstStore(String topic, String store)
      throws InterruptedException, ExecutionException {
    int now = describe(topic).partitions().size();
    int before = describe(changelog(store)).partitions().size();
    if (now != before) {
      throw new BadInputException(
          String.format(
              Locale.ROOT,
              "topic %s has %d partitions, but the stored jobs are spread over %d, and a rank cannot"
                  + " move between them; delete the topic and start again, which makes it with %d and"
                  + " loses only what is not merged yet, or start afresh under another --topic-prefix",
              topic,
              now,
              before,
              before));
    }
  }

  private List<NewTopic> wanted(int merging) {
    int publishing = Math.max(1, merging / MERGING_PARTITIONS_PER_PUBLISHING);
    // The merger trims its own broker's queues, so there nothing unmerged ever expires.
    String queued = settings.ownBroker() ? "-1" : millis(Duration.ofDays(7));
    String queueSegment = "" + (settings.ownBroker() ? TRIMMED_SEGMENT_BYTES : SEGMENT_BYTES);
    String week = millis(Duration.ofDays(7));
    return List.of(
        topic(
            topics.fragments(),
            merging,
            with(
                TopicConfig.RETENTION_MS_CONFIG,
                queued,
                TopicConfig.SEGMENT_BYTES_CONFIG,
                queueSegment,
                // The age of a job's data must not depend on a sender's clock.
                TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG,
                "LogAppendTime")),
        topic(
            MergeTopology.partialsTopic(topics),
            publishing,
            with(
                TopicConfig.RETENTION_MS_CONFIG,
                queued,
                TopicConfig.SEGMENT_BYTES_CONFIG,
                queueSegment)),
        topic(topics.merged(), publishing, compacted(CHANGELOG)),
        topic(
            topics.rejected(),
            1,
            with(
                TopicConfig.RETENTION_MS_CONFIG,
                week,
                TopicConfig.RETENTION_BYTES_CONFIG,
                "" + (1L << 30))),
        topic(
            Receipt.topic(topics),
            1,
            with(TopicConfig.RETENTION_MS_CONFIG, millis(Duration.ofHours(1)))),
        // Kafka Streams would create these itself, a round trip later and one at a time.
        topic(changelog(MergeTopology.JOBS), merging, compacted(CHANGELOG)),
        topic(changelog(MergeTopology.TREES), publishing, compacted(CHANGELOG)));
  }

  private NewTopic topic(String name, int partitions, Map<String, String> config) {
    Optional<Short> replicas =
        Optional.ofNullable(
                settings.kafka().properties().get(StreamsConfig.REPLICATION_FACTOR_CONFIG))
            .map(text -> Short.valueOf(text.strip()));
    return new NewTopic(name, Optional.of(partitions), replicas).configs(config);
  }

  private String changelog(String store) {
    return StreamsProperties.applicationId(topics) + '-' + store + "-changelog";
  }

  private TopicDescription describe(String topic) throws InterruptedException, ExecutionException {
    return requireNonNull(admin.describeTopics(List.of(topic)).allTopicNames().get().get(topic));
  }

  private static Map<String, String> compacted(Map<String, String> config) {
    Map<String, String> all = new HashMap<>(config);
    all.put(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT);
    return all;
  }

  private static Map<String, String> with(String... namesAndValues) {
    Map<String, String> config = new HashMap<>(SHARED);
    for (int i = 0; i < namesAndValues.length; i += 2) {
      config.put(namesAndValues[i], namesAndValues[i + 1]);
    }
    return config;
  }

  private static String millis(Duration duration) {
    return Long.toString(duration.toMillis());
  }
}
