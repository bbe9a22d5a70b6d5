package io.rankgrove.merge.internal;

import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_COMPACT;
import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_DELETE;
import static org.apache.kafka.common.config.TopicConfig.DELETE_RETENTION_MS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MAX_COMPACTION_LAG_MS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MAX_MESSAGE_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MESSAGE_TIMESTAMP_BEFORE_MAX_MS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.RETENTION_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.RETENTION_MS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.SEGMENT_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.SEGMENT_MS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG;

import io.rankgrove.merge.internal.topology.MergeTopology;
import io.rankgrove.schemas.Topics;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.schemas.internal.Receipt;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The settings of one topic.
 *
 * @param required what correctness rests on
 * @param preferred what a new topic gets besides, and an operator may change
 */
record TopicRules(
    String topic, int partitions, List<Requirement> required, Map<String, String> preferred) {
  static final Duration TOMBSTONES_KEPT = Duration.ofDays(1);

  /** With this many, two can be required for every write while a broker is down. */
  static final int SAFE_REPLICAS = 3;

  /** Small segments that roll often, because Kafka frees and compacts only closed ones. */
  static final Map<String, String> COMPACTED_SEGMENTS =
      Map.of(
          SEGMENT_BYTES_CONFIG, "" + (64 << 20),
          SEGMENT_MS_CONFIG, "" + MergeTopology.COMPACTED_SEGMENT.toMillis(),
          MAX_COMPACTION_LAG_MS_CONFIG, "" + Duration.ofHours(1).toMillis());

  private static final int MERGING_PARTITIONS_PER_PUBLISHING = 16;
  private static final String UNLIMITED = "-1";

  /** The value is the one to set where the test fails. */
  record Requirement(String setting, String value, Predicate<String> isMetBy) {
    static Requirement exactly(String setting, String value) {
      return new Requirement(setting, value, value::equals);
    }

    static Requirement atLeast(String setting, long least) {
      return new Requirement(setting, "" + least, value -> Long.parseLong(value) >= least);
    }
  }

  /** Every topic of an installation whose fragments topic has this many partitions. */
  static List<TopicRules> of(Topics topics, int merging, boolean withPaths) {
    int publishing = Math.max(1, merging / MERGING_PARTITIONS_PER_PUBLISHING);
    // The merger trims its queues, so nothing unmerged ever expires.
    List<Requirement> queue =
        List.of(
            Requirement.exactly(CLEANUP_POLICY_CONFIG, CLEANUP_POLICY_DELETE),
            Requirement.exactly(RETENTION_MS_CONFIG, UNLIMITED),
            Requirement.exactly(RETENTION_BYTES_CONFIG, UNLIMITED));
    // The age of a job's data must not depend on a sender's clock.
    List<Requirement> fragments =
        plus(queue, Requirement.exactly(MESSAGE_TIMESTAMP_TYPE_CONFIG, "LogAppendTime"));
    List<Requirement> compacted =
        List.of(Requirement.exactly(CLEANUP_POLICY_CONFIG, CLEANUP_POLICY_COMPACT));
    List<Requirement> changelog =
        plus(
            compacted,
            Requirement.atLeast(DELETE_RETENTION_MS_CONFIG, TOMBSTONES_KEPT.toMillis()),
            // A change has the time of its fragment, which may have waited for any length of time.
            Requirement.atLeast(MESSAGE_TIMESTAMP_BEFORE_MAX_MS_CONFIG, Long.MAX_VALUE));
    List<Requirement> expiring =
        List.of(Requirement.exactly(CLEANUP_POLICY_CONFIG, CLEANUP_POLICY_DELETE));
    Map<String, String> segments =
        Map.of(
            SEGMENT_BYTES_CONFIG, "" + (16 << 20),
            SEGMENT_MS_CONFIG, "" + Duration.ofMinutes(10).toMillis());
    Map<String, String> week = new HashMap<>(segments);
    week.put(RETENTION_MS_CONFIG, "" + Duration.ofDays(7).toMillis());
    week.put(RETENTION_BYTES_CONFIG, "" + (1 << 30));
    Map<String, String> hour = new HashMap<>(segments);
    hour.put(RETENTION_MS_CONFIG, "" + Duration.ofHours(1).toMillis());
    List<TopicRules> always =
        List.of(
            new TopicRules(topics.fragments(), merging, fragments, segments),
            new TopicRules(MergeTopology.partialsTopic(topics), publishing, queue, segments),
            new TopicRules(topics.merged(), publishing, compacted, COMPACTED_SEGMENTS),
            new TopicRules(topics.alerts(), 1, compacted, COMPACTED_SEGMENTS),
            new TopicRules(topics.rejected(), 1, expiring, week),
            new TopicRules(Receipt.topic(topics), 1, expiring, hour),
            // Kafka Streams would create these itself, a round trip later and one at a time.
            new TopicRules(
                changelog(topics, MergeTopology.JOBS), merging, changelog, COMPACTED_SEGMENTS),
            new TopicRules(
                changelog(topics, MergeTopology.TREES), publishing, changelog, COMPACTED_SEGMENTS));
    return withPaths
        ? plus(always, new TopicRules(topics.paths(), 1, compacted, COMPACTED_SEGMENTS))
        : always;
  }

  static String changelog(Topics topics, String store) {
    return StreamsProperties.applicationId(topics) + '-' + store + "-changelog";
  }

  boolean isCompacted() {
    return required.stream().anyMatch(rule -> rule.value().equals(CLEANUP_POLICY_COMPACT));
  }

  /** With those that hold for every topic. */
  List<Requirement> requiredWith(int replicas) {
    List<Requirement> all = new ArrayList<>(required);
    all.add(Requirement.atLeast(MAX_MESSAGE_BYTES_CONFIG, InputRecords.MAX_BATCH_BYTES));
    all.add(Requirement.exactly(UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG, "false"));
    if (replicas >= SAFE_REPLICAS) {
      all.add(Requirement.atLeast(MIN_IN_SYNC_REPLICAS_CONFIG, 2));
    }
    return all;
  }

  Map<String, String> settingsWith(int replicas) {
    Map<String, String> all = new HashMap<>(preferred);
    requiredWith(replicas).forEach(rule -> all.put(rule.setting(), rule.value()));
    return all;
  }

  @SafeVarargs
  @SuppressWarnings("varargs") // The array is only read.
  private static <T> List<T> plus(List<T> some, T... more) {
    return Stream.concat(some.stream(), Stream.of(more)).toList();
  }
}
