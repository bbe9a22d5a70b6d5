package io.rankgrove.merge.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.client.internal.ReceiptedProducer;
import io.rankgrove.merge.internal.active.WriterSettings;
import io.rankgrove.merge.internal.rocksdb.StoreDirectory;
import io.rankgrove.merge.internal.topology.MergeTopology;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limits;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.schemas.Topics;
import io.rankgrove.schemas.internal.InputRecords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;

/** Topics of one partition for one test, on the shared broker, which stands for an outside one. */
final class OwnTopics implements AutoCloseable {
  final KafkaSettings kafka;
  final Admin admin;
  final String fragments;
  final String changelog;

  private final Path directory;

  OwnTopics(String prefix) {
    Topics topics = new Topics(prefix);
    kafka =
        Pipeline.get()
            .kafka
            .withTopics(topics)
            .withProperties(Map.of("session.timeout.ms", "6000"));
    admin = Admin.create(kafka.propertiesFor("admin"));
    fragments = topics.fragments();
    changelog = TopicRules.changelog(topics, MergeTopology.JOBS);
    directory = Pipeline.get().directory.resolve(prefix);
  }

  /** An instance keeps its stores from one start to the next. */
  Merger start(String instance, String... sharedOptions) {
    return Merger.start(
        new MergerSettings(
            kafka,
            directory.resolve(instance),
            Limits.DEFAULT,
            Pipeline.STALL_AFTER,
            true,
            List.of(sharedOptions).contains("--publish-paths"),
            WriterSettings.CHECKPOINT_WITHIN,
            1,
            List.of(sharedOptions),
            false,
            new Pipeline.NoPeers(),
            0,
            32L << 20,
            (outcome, reason, sinceArrival) -> {},
            new Pipeline.NoWatcher()));
  }

  Merger ready(String instance, String... sharedOptions) throws InterruptedException {
    Merger merger = start(instance, sharedOptions);
    assertThat(merger.awaitReady(Pipeline.PATIENCE))
        .as(() -> merger.whyNotReady() + ", " + merger.failure().getNow(null))
        .isTrue();
    return merger;
  }

  void send(Fragment.Builder fragment) {
    send(InputRecords.of(fragment.build()));
  }

  void send(List<byte[]> records) {
    try (ReceiptedProducer producer = ReceiptedProducer.connect(kafka)) {
      Pipeline.sendRecords(producer, records);
    }
  }

  Path stateOf(String instance) throws IOException {
    try (Stream<Path> clusters = Files.list(directory.resolve(instance))) {
      return clusters.findFirst().orElseThrow();
    }
  }

  Path storeOf(String instance) throws IOException {
    return StoreDirectory.allIn(stateOf(instance).resolve(kafka.topics().prefix())).stream()
        .filter(store -> store.store().equals(MergeTopology.JOBS))
        .findFirst()
        .orElseThrow()
        .path();
  }

  void configure(String topic, Map<String, String> settings) throws Exception {
    List<AlterConfigOp> changes =
        settings.entrySet().stream()
            .map(setting -> new ConfigEntry(setting.getKey(), setting.getValue()))
            .map(entry -> new AlterConfigOp(entry, AlterConfigOp.OpType.SET))
            .toList();
    admin.incrementalAlterConfigs(Map.of(resource(topic), changes)).all().get();
  }

  String setting(String topic, String name) throws Exception {
    ConfigResource resource = resource(topic);
    return admin.describeConfigs(List.of(resource)).all().get().get(resource).get(name).value();
  }

  @Override
  public void close() {
    admin.close();
  }

  private static ConfigResource resource(String topic) {
    return new ConfigResource(ConfigResource.Type.TOPIC, topic);
  }
}
