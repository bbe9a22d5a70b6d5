package io.rankgrove.merge.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;
import static org.awaitility.Awaitility.await;

import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.Test;

class OutsideClusterIT {
  @Test
  void topicsThatOthersMadeAreCorrectedUnlessThatWouldHideALoss() throws Exception {
    try (OwnTopics topics = new OwnTopics("found")) {
      Map<String, String> careless =
          Map.of("retention.ms", "604800000", "max.message.bytes", "1048588");
      topics
          .admin
          .createTopics(
              List.of(
                  new NewTopic(topics.fragments, 1, (short) 1).configs(careless),
                  new NewTopic("found.partials", 1, (short) 1)
                      .configs(Map.of("cleanup.policy", "compact", "retention.bytes", "1000")),
                  new NewTopic(topics.changelog, 1, (short) 1)
                      .configs(Map.of("delete.retention.ms", "1000"))))
          .all()
          .get();
      try (Merger merger = topics.ready("only")) {
        assertThat(topics.setting(topics.fragments, "retention.ms")).isEqualTo("-1");
        assertThat(topics.setting(topics.fragments, "message.timestamp.type"))
            .isEqualTo("LogAppendTime");
        assertThat(Integer.valueOf(topics.setting(topics.fragments, "max.message.bytes")))
            .isGreaterThan(8_000_000);
        assertThat(topics.setting("found.partials", "cleanup.policy")).isEqualTo("delete");
        assertThat(topics.setting("found.partials", "retention.bytes")).isEqualTo("-1");
        assertThat(topics.setting(topics.changelog, "cleanup.policy")).isEqualTo("compact");
        assertThat(topics.setting(topics.changelog, "delete.retention.ms")).isEqualTo("86400000");

        // Enough for a checkpoint, before which the records are still needed.
        topics.send(
            IntStream.range(0, 40)
                .mapToObj(n -> Fragments.of(Fragments.TIME, "main=1").sequence(n).build())
                .flatMap(fragment -> InputRecords.of(fragment).stream())
                .toList());
        assertThat(merger.status("job")).isPresent();
        awaitTrimmed(topics, topics.fragments);
        awaitTrimmed(topics, "found.partials");
      }

      topics.configure(topics.changelog, Map.of("cleanup.policy", "delete"));
      TopicPartition changes = new TopicPartition(topics.changelog, 0);
      topics.admin.deleteRecords(Map.of(changes, RecordsToDelete.beforeOffset(1))).all().get();
      assertThat(failureOf(topics.start("only")))
          .hasMessageContainingAll("found-jobs-changelog", "cleanup.policy=compact", "jobs export");

      topics.configure(topics.changelog, Map.of("cleanup.policy", "compact"));
      assertThat(failureOf(topics.start("new")))
          .hasMessageContainingAll("found-jobs-changelog", "cannot build a whole store");
      try (Merger merger = topics.ready("only")) {
        assertThat(merger.status("job")).isPresent();
      }
      Path store = topics.storeOf("only");
      Files.writeString(store.resolve("CURRENT"), "damaged");
      assertThat(failureOf(topics.start("only"))).hasMessageContaining("cannot build");
      assertThat(store).isDirectoryContaining("glob:**.sst");
    }
  }

  @Test
  void anInstanceWithOtherOptionsStartsOnlyOnceTheOthersHaveStopped() throws Exception {
    try (OwnTopics topics = new OwnTopics("options")) {
      try (Merger running = topics.ready("first", "--limit=nodes=5", "--no-history")) {
        assertThat(failureOf(topics.start("second")))
            .hasMessageContainingAll(
                "runs with --limit=nodes=5 --no-history",
                "this one with the default options",
                "stop all instances");
        assertThat(running.whyNotReady()).isEmpty();
      }
      leaveKilledMember(topics, "second", "rankgrove(--no-history)");
      try (Merger second = topics.ready("second")) {
        var group = topics.admin.describeClassicGroups(List.of("options")).all().get();
        assertThat(group.get("options").members())
            .isNotEmpty()
            .allMatch(member -> member.clientId().contains("()"));
        assertThat(second.failure()).isNotDone();
      }
    }
  }

  /** A static member stays in the group when it is closed. */
  private static void leaveKilledMember(OwnTopics topics, String instance, String clientId)
      throws IOException {
    Map<String, Object> properties = topics.kafka.propertiesFor("consumer");
    String id = Files.readString(topics.stateOf(instance).resolve("instance-id"));
    properties.put("group.id", topics.kafka.topics().prefix());
    properties.put("group.instance.id", id + "-1");
    properties.put("client.id", clientId);
    properties.put("session.timeout.ms", "300000");
    properties.put("enable.auto.commit", "false");
    var bytes = new ByteArrayDeserializer();
    try (var member = new KafkaConsumer<>(properties, bytes, bytes)) {
      member.subscribe(List.of(topics.fragments));
      while (member.assignment().isEmpty()) {
        assertThat(member.poll(Duration.ofMillis(20))).isEmpty();
      }
    }
  }

  /** Neither finds the other in the group before it joins. */
  @Test
  void instancesWithOtherOptionsThatStartTogetherDoNotBothRun() throws Exception {
    try (OwnTopics topics = new OwnTopics("together");
        Merger one = topics.start("one", "--no-history");
        Merger other = topics.start("other")) {
      assertThat(one.failure().applyToEither(other.failure(), Throwable::getMessage))
          .succeedsWithin(Pipeline.PATIENCE, STRING)
          .contains("--no-history", "stop all instances");
    }
  }

  private static void awaitTrimmed(OwnTopics topics, String topic) {
    TopicPartition first = new TopicPartition(topic, 0);
    Map<TopicPartition, OffsetSpec> start = Map.of(first, OffsetSpec.earliest());
    await(topic + " is trimmed")
        .atMost(Pipeline.PATIENCE)
        .until(() -> topics.admin.listOffsets(start).partitionResult(first).get().offset() > 0);
  }

  private static Throwable failureOf(Merger merger) throws Exception {
    try (merger) {
      return merger.failure().get(Pipeline.PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }
  }
}
