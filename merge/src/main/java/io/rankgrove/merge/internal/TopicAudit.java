package io.rankgrove.merge.internal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.rankgrove.merge.internal.TopicRules.Requirement;
import io.rankgrove.model.BadInputException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.AlterConfigOp.OpType;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds existing topics to their {@link TopicRules}, whoever made or changed them. It corrects a
 * setting, and throws {@link BadInputException} if it may not or if that would hide a loss.
 */
final class TopicAudit {
  private static final Logger LOG = LoggerFactory.getLogger(TopicAudit.class);

  private final Admin admin;
  private final List<String> changelogs;

  TopicAudit(Admin admin, List<String> changelogs) {
    this.admin = admin;
    this.changelogs = changelogs;
  }

  void run(List<TopicRules> all) throws InterruptedException, ExecutionException {
    List<String> names = all.stream().map(TopicRules::topic).toList();
    var settings = admin.describeConfigs(names.stream().map(TopicAudit::resource).toList()).all();
    Map<String, TopicDescription> topics = admin.describeTopics(names).allTopicNames().get();
    for (TopicRules rules : all) {
      TopicDescription topic = requireNonNull(topics.get(rules.topic()));
      Config config = requireNonNull(settings.get().get(resource(rules.topic())));
      List<Requirement> unmet =
          rules.requiredWith(replicasOf(topic)).stream()
              .filter(rule -> !isMet(rule, config.get(rule.setting())))
              .toList();
      if (changelogs.contains(topic.name())
          && unmet.stream().anyMatch(r -> r.setting().equals(TopicConfig.CLEANUP_POLICY_CONFIG))) {
        requireWhole(topic);
      }
      if (!unmet.isEmpty()) {
        correct(topic.name(), unmet);
      }
    }
  }

  static int replicasOf(TopicDescription topic) {
    return topic.partitions().stream().mapToInt(p -> p.replicas().size()).min().orElse(1);
  }

  /** A broker that does not know a setting does not apply it either. */
  private static boolean isMet(Requirement rule, @Nullable ConfigEntry found) {
    return found == null || found.value() == null || rule.isMetBy().test(found.value());
  }

  private void requireWhole(TopicDescription changelog)
      throws InterruptedException, ExecutionException {
    if (!TruncatedChangelogs.among(admin, List.of(changelog.name())).isEmpty()) {
      throw new BadInputException(
          ("topic %s must have cleanup.policy=compact, and Kafka has already deleted records of it,"
                  + " so only the instances' own stores are whole; set that policy, start the"
                  + " instances as they were and at the same time, save the jobs with 'rankgrove jobs export', and"
                  + " restore them under another --topic-prefix")
              .formatted(changelog.name()));
    }
  }

  private void correct(String topic, List<Requirement> unmet)
      throws InterruptedException, ExecutionException {
    String wanted = unmet.stream().map(r -> r.setting() + "=" + r.value()).collect(joining(","));
    List<AlterConfigOp> changes =
        unmet.stream()
            .map(r -> new AlterConfigOp(new ConfigEntry(r.setting(), r.value()), OpType.SET))
            .toList();
    try {
      admin.incrementalAlterConfigs(Map.of(resource(topic), changes)).all().get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RetriableException) {
        throw e;
      }
      throw new BadInputException(
          ("topic %1$s could lose or refuse data as it is set, and Kafka refused the change (%3$s);"
                  + " allow AlterConfigs on it, or have an administrator run: kafka-configs.sh"
                  + " --bootstrap-server BROKER --alter --topic %1$s --add-config %2$s")
              .formatted(topic, wanted, requireNonNull(e.getCause()).getMessage()),
          e);
    }
    LOG.warn("Changed topic {} to {}, without which it could lose or refuse data", topic, wanted);
  }

  private static ConfigResource resource(String topic) {
    return new ConfigResource(ConfigResource.Type.TOPIC, topic);
  }
}
