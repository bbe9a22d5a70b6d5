package io.rankgrove.broker;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Properties;

/** Kafka's settings for one node that is both broker and controller. */
final class BrokerSettings {
  static final String HOST = "127.0.0.1";
  static final int NODE_ID = 1;
  static final String CONTROLLER_LISTENER = "CONTROLLER";

  private static final int MIB = 1 << 20;
  private static final int BATCH_OVERHEAD_BYTES = 64 << 10;

  private final Properties settings = new Properties();

  private BrokerSettings() {}

  static Properties of(Path directory, int clientPort, int controllerPort) {
    BrokerSettings broker = new BrokerSettings();
    broker.set("log.dirs", directory);
    broker.listen(clientPort, controllerPort);
    broker.standAlone();
    broker.keepRecords();
    broker.startQuickly();
    broker.staySmall();
    return broker.settings;
  }

  static String address(int port) {
    return HOST + ":" + port;
  }

  private void listen(int clientPort, int controllerPort) {
    String controller = CONTROLLER_LISTENER + "://" + address(controllerPort);
    set("process.roles", "broker,controller");
    set("node.id", NODE_ID);
    set("listeners", "PLAINTEXT://" + address(clientPort) + "," + controller);
    set("controller.listener.names", CONTROLLER_LISTENER);
    // A static quorum is not stored, so the controller's port may change between starts.
    set("controller.quorum.voters", NODE_ID + "@" + address(controllerPort));
  }

  private void standAlone() {
    for (String topic :
        List.of("offsets.topic", "transaction.state.log", "share.coordinator.state.topic")) {
      set(topic + ".num.partitions", 1);
      set(topic + ".replication.factor", 1);
      // Only closed segments are compacted, and a start reads these topics whole.
      set(topic + ".segment.bytes", 16 * MIB);
    }
    set("transaction.state.log.min.isr", 1);
    set("share.coordinator.state.topic.min.isr", 1);
  }

  private void keepRecords() {
    // With no replica, the disk is all that stands behind an acknowledgement.
    set("log.flush.interval.messages", 1);
    set("message.max.bytes", 8 * MIB + BATCH_OVERHEAD_BYTES);
    set("auto.create.topics.enable", false);
    // The merger's place must outlast any holiday, or rejected records would be counted again.
    set("offsets.retention.minutes", (int) Duration.ofDays(3_650).toMinutes());
    set("log.cleaner.backoff.ms", 500);
  }

  private void startQuickly() {
    set("group.initial.rebalance.delay.ms", 0);
    // After a crash the broker cannot register until its former session has run out.
    set("broker.session.timeout.ms", 2_000);
    set("broker.heartbeat.interval.ms", 250);
    // Recovery reads every segment from the one that holds the last checkpoint.
    set("log.segment.bytes", 64 * MIB);
    set("log.flush.offset.checkpoint.interval.ms", 2_000);
    set("log.initial.task.delay.ms", 2_000);
    // Otherwise an idle controller appends twice a second to the log that a start replays.
    set("metadata.max.idle.interval.ms", 0);
  }

  private void staySmall() {
    // By default, what the merger has trimmed would stay on disk for up to six minutes.
    set("log.retention.check.interval.ms", 5_000);
    set("log.segment.delete.delay.ms", 2_000);
    set("log.cleaner.dedupe.buffer.size", 16 * MIB);
    set("num.network.threads", 2);
    set("num.io.threads", 4);
    set("background.threads", 2);
  }

  private void set(String name, Object value) {
    settings.setProperty(name, value.toString());
  }
}
