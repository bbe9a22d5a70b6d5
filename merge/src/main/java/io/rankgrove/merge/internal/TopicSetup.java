package io.rankgrove.merge.internal;

import static java.util.Objects.requireNonNull;

import io.rankgrove.merge.internal.topology.MergeTopology;
import io.rankgrove.model.BadInputException;
import io.rankgrove.schemas.Topics;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.streams.StreamsConfig;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates the topics that are missing, and checks that those found still fit together. */
final class TopicSetup {
  private static final Logger LOG = LoggerFactory.getLogger(TopicSetup.class);

  private final Admin admin;
  private final MergerSettings settings;
  private final Topics topics;
  private List<TopicRules> rules = List.of();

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
    rules = TopicRules.of(topics, merging, settings.publishesPaths());
    List<TopicRules> missing = rules.stream().filter(t -> !existing.contains(t.topic())).toList();
    if (!missing.isEmpty()) {
      create(missing);
    }
    checkPartitionCounts();
    checkSettings();
    TopicDescription fragments = describe(topics.fragments());
    if (TopicAudit.replicasOf(fragments) == 1 && brokerCount() > 1) {
      LOG.warn(
          "Topic {} has no replicas, so a lost broker loses data; kafka-reassign-partitions.sh"
              + " adds them, to this topic and to the others with its prefix",
          fragments.name());
    }
    return fragments;
  }

  /** Throws {@link BadInputException} if one that matters is wrong and cannot be corrected. */
  void checkSettings() throws InterruptedException, ExecutionException {
    new TopicAudit(admin, List.of(changelog(MergeTopology.JOBS), changelog(MergeTopology.TREES)))
        .run(rules);
  }

  private void create(List<TopicRules> missing) throws InterruptedException, ExecutionException {
    short replicas = replicasFor(missing.get(0));
    List<NewTopic> wanted =
        missing.stream()
            .map(
                t ->
                    new NewTopic(t.topic(), t.partitions(), replicas)
                        .configs(t.settingsWith(replicas)))
            .toList();
    for (KafkaFuture<Void> creation : admin.createTopics(wanted).values().values()) {
      try {
        creation.get();
      } catch (ExecutionException e) {
        // Another instance may be starting at the same time.
        if (!(e.getCause() instanceof TopicExistsException)) {
          throw e;
        }
      }
    }
  }

  /** Throws {@link BadInputException} if a topic has gained partitions since it was first used. */
  void checkPartitionCounts() throws InterruptedException, ExecutionException {
    checkAgainstStore(topics.fragments(), MergeTopology.JOBS);
    checkAgainstStore(MergeTopology.partialsTopic(topics), MergeTopology.TREES);
  }

  /** The topics in which a deleted job stays until Kafka compacts them. */
  List<String> compactedTopics() {
    return TopicRules.of(topics, settings.partitions(), settings.publishesPaths()).stream()
        .filter(TopicRules::isCompacted)
        .map(TopicRules::topic)
        .toList();
  }

  /** Empty unless paths are published. A topic that is deleted and made again has another. */
  OptionalLong pathsTopicId() throws InterruptedException, ExecutionException {
    return settings.publishesPaths()
        ? OptionalLong.of(describe(topics.paths()).topicId().getMostSignificantBits())
        : OptionalLong.empty();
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
                  + " loses what is not merged yet (after a crash, also the last minute), or start afresh under another --topic-prefix",
              topic,
              now,
              before,
              before));
    }
  }

  /** The user's number, or else the brokers' default, which is raised where it is not safe. */
  private short replicasFor(TopicRules topic) throws InterruptedException, ExecutionException {
    String chosen = settings.kafka().properties().get(StreamsConfig.REPLICATION_FACTOR_CONFIG);
    if (chosen != null && !chosen.strip().equals("-1")) {
      return Short.parseShort(chosen.strip());
    }
    if (settings.ownBroker()) {
      return 1;
    }
    int safe = Math.min(TopicRules.SAFE_REPLICAS, brokerCount());
    NewTopic trial = new NewTopic(topic.topic(), Optional.of(1), Optional.empty());
    try {
      CreateTopicsOptions dryRun = new CreateTopicsOptions().validateOnly(true);
      int usual = admin.createTopics(List.of(trial), dryRun).replicationFactor(trial.name()).get();
      return (short) Math.max(safe, usual);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof TopicExistsException) {
        return (short) TopicAudit.replicasOf(describe(topic.topic()));
      }
      throw e;
    }
  }

  private int brokerCount() throws InterruptedException, ExecutionException {
    return admin.describeCluster().nodes().get().size();
  }

  private String changelog(String store) {
    return TopicRules.changelog(topics, store);
  }

  private TopicDescription describe(String topic) throws InterruptedException, ExecutionException {
    return requireNonNull(admin.describeTopics(List.of(topic)).allTopicNames().get().get(topic));
  }
}
