package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.cli.internal.Logging;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Rankgrove with its defaults, on brokers that are Kafka's own and not the embedded one. */
class OutsideBrokersLongIT {
  private static final int BROKERS = 3;
  private static final int KILLS = Integer.getInteger("brokerKills", 6);

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path directory;

  @Test
  void nothingIsLostTornOrCountedTwiceWhileOneOfThreeBrokersIsKilled() throws Exception {
    try (Brokers brokers = new Brokers(directory, BROKERS);
        Cluster cluster = new Cluster(directory, List.of(), brokers.bootstrap())) {
      brokers.startAll();
      cluster.first.start(1);
      cluster.second.start(1);
      cluster.instances().forEach(Instance::ready);
      assertEveryTopicIsReplicated(cluster.admin);
      try (Faults faults = new Faults(cluster)) {
        for (int kill = 0; kill < KILLS; kill++) {
          int victim = kill % BROKERS;
          faults.killOneOfSeveralBrokers("broker " + victim, () -> brokers.kill(victim));
          brokers.startAll();
          Cluster.await("all replicas are in sync")
              .ignoreExceptions()
              .until(
                  () -> topicsOf(cluster.admin).stream().allMatch(OutsideBrokersLongIT::isInSync));
        }
        // What is compared at the end then comes from the changelogs, in part at least.
        faults.killAndDeleteState(cluster.first, 1);
        faults.assertNothingLostOrCountedTwice();
      }
    }
  }

  @Test
  void aMissingPermissionIsNamed() throws Exception {
    Logging.silence();
    try (Brokers brokers =
            new Brokers(
                directory,
                1,
                "authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "allow.everyone.if.no.acl.found=true");
        Admin admin = Admin.create(Map.of("bootstrap.servers", brokers.bootstrap()))) {
      brokers.startAll();
      admin.createTopics(List.of(new NewTopic(Cluster.FRAGMENTS, 1, (short) 1))).all().get();
      allow(admin, ResourceType.GROUP, AclOperation.READ);
      allow(admin, ResourceType.TRANSACTIONAL_ID, AclOperation.WRITE);
      allow(
          admin,
          ResourceType.TOPIC,
          AclOperation.CREATE,
          AclOperation.READ,
          AclOperation.WRITE,
          AclOperation.DESCRIBE_CONFIGS);
      assertThat(refusalOn(brokers))
          .contains("AlterConfigs", "--topic rankgrove.fragments --add-config retention.ms=-1");

      allow(admin, ResourceType.TOPIC, AclOperation.ALTER_CONFIGS);
      assertThat(refusalOn(brokers)).contains("start with 'rankgrove'", "Delete");

      allow(admin, ResourceType.TOPIC, AclOperation.DELETE);
      try (ServeProcess server =
          ServeProcess.start(directory.resolve("data"), "--bootstrap", brokers.bootstrap())) {
        server.rankgrove("jobs").succeeded();
      }
    }
  }

  private String refusalOn(Brokers brokers) throws Exception {
    try (ChildProcess serve =
        ChildProcess.rankgrove(
            "serve",
            "--data",
            directory.resolve("data"),
            "--port",
            0,
            "--bootstrap",
            brokers.bootstrap())) {
      Run refused = serve.awaitExit();
      assertThat(refused.exitCode()).isEqualTo(1);
      assertThat(refused.err()).doesNotContain("\tat ");
      return refused.err();
    }
  }

  private static void allow(Admin admin, ResourceType type, AclOperation... operations)
      throws Exception {
    ResourcePattern ours = new ResourcePattern(type, "rankgrove", PatternType.PREFIXED);
    List<AclBinding> bindings =
        Stream.of(operations)
            .map(op -> new AccessControlEntry("User:ANONYMOUS", "*", op, AclPermissionType.ALLOW))
            .map(entry -> new AclBinding(ours, entry))
            .toList();
    admin.createAcls(bindings).all().get();
  }

  private static void assertEveryTopicIsReplicated(Admin admin) throws Exception {
    Collection<TopicDescription> topics = topicsOf(admin);
    assertThat(topics).isNotEmpty();
    for (TopicDescription topic : topics) {
      ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic.name());
      var settings = admin.describeConfigs(List.of(resource)).all().get().get(resource);
      assertThat(settings.get("min.insync.replicas").value()).as(topic.name()).isEqualTo("2");
      assertThat(topic.partitions()).allMatch(p -> p.replicas().size() == BROKERS);
    }
  }

  private static boolean isInSync(TopicDescription topic) {
    return topic.partitions().stream().allMatch(partition -> partition.isr().size() == BROKERS);
  }

  private static Collection<TopicDescription> topicsOf(Admin admin) throws Exception {
    return admin.describeTopics(admin.listTopics().names().get()).allTopicNames().get().values();
  }
}
