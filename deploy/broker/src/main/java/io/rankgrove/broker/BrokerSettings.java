package io.rankgrove.broker;

import io.rankgrove.broker.internal.TokenCredentials;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import org.apache.kafka.common.security.scram.ScramLoginModule;
import org.jspecify.annotations.Nullable;

/** Kafka's settings for one node that is both broker and controller. */
final class BrokerSettings {

  static final int NODE_ID = 1;
  static final String CONTROLLER_LISTENER = "CONTROLLER";

  private static final String CLIENT_LISTENER = "CLIENTS";
  private static final String OWN_LISTENER = "OWN";

  /** Unlike PLAIN, it keeps the token off the wire. */
  private static final String MECHANISM = "SCRAM-SHA-256";

  private static final int MIB = 1 << 20;
  private static final int BATCH_OVERHEAD_BYTES = 64 << 10;

  private final Properties settings = new Properties();

  private BrokerSettings() {}

  static Properties of(Path directory, Listeners listeners, @Nullable String token) {
    BrokerSettings broker = new BrokerSettings();
    broker.set("log.dirs", directory);
    broker.listen(listeners);
    broker.admit(token);
    broker.standAlone();
    broker.keepRecords();
    broker.startQuickly();
    broker.staySmall();
    return broker.settings;
  }

  private void listen(Listeners listeners) {
    String own = listeners.hasOwn() ? "," + OWN_LISTENER + "://" + listeners.own() : "";
    String controller = "," + CONTROLLER_LISTENER + "://" + listeners.controller();
    set("process.roles", "broker,controller");
    set("node.id", NODE_ID);
    set("listeners", CLIENT_LISTENER + "://" + listeners.clients() + own + controller);
    set("advertised.listeners", CLIENT_LISTENER + "://" + listeners.advertised() + own);
    set("inter.broker.listener.name", listeners.hasOwn() ? OWN_LISTENER : CLIENT_LISTENER);
    // The system's own sizes grow with the traffic, while Kafka's are less than one fragment.
    set("socket.send.buffer.bytes", -1);
    set("socket.receive.buffer.bytes", -1);
    set("controller.listener.names", CONTROLLER_LISTENER);
    // A static quorum is not stored, so the controller's port may change between starts.
    set("controller.quorum.voters", NODE_ID + "@" + listeners.controller());
  }

  /** The loopback listeners ask for the token too, since a login node has other users. */
  private void admit(@Nullable String token) {
    List<String> names = List.of(CLIENT_LISTENER, OWN_LISTENER, CONTROLLER_LISTENER);
    String protocol = token == null ? ":PLAINTEXT" : ":SASL_PLAINTEXT";
    set("listener.security.protocol.map", String.join(protocol + ",", names) + protocol);
    if (token == null) {
      return;
    }
    set("sasl.enabled.mechanisms", MECHANISM);
    set("sasl.mechanism.inter.broker.protocol", MECHANISM);
    set("sasl.mechanism.controller.protocol", MECHANISM);
    String login =
        "%s required username=\"rankgrove\" password=\"%s\";"
            .formatted(ScramLoginModule.class.getName(), token.replaceAll("[\\\\\"]", "\\\\$0"));
    for (String name : names) {
      String prefix = ("listener.name." + name + "." + MECHANISM).toLowerCase(Locale.ROOT);
      set(prefix + ".sasl.jaas.config", login);
      set(prefix + ".sasl.server.callback.handler.class", TokenCredentials.class.getName());
    }
  }

  private void standAlone() {
    for (String topic :
        List.of("offsets.topic", "transaction.state.log", "share.coordinator.state.topic")) {
      set(topic + ".num.partitions", 1);
      set(topic + ".replication.factor", 1);
      // Only closed segments are compacted, and a start reads these topics whole.
      set(topic + ".segment.bytes", 16 * MIB);
    }
    // No other broker could take over, so one that is slow must stay the leader.
    set("broker.session.timeout.ms", Integer.MAX_VALUE);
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
    // Each compaction copies all that is live, so by default it would double what is written.
    set("log.cleaner.min.cleanable.ratio", 0.75);
  }

  private void startQuickly() {
    set("group.initial.rebalance.delay.ms", 0);
    // A step of the start that comes too early is tried again after this long.
    set("broker.heartbeat.interval.ms", 250);
    // A dead instance's partitions cannot be restored elsewhere until its transaction is aborted.
    set("transaction.abort.timed.out.transaction.cleanup.interval.ms", 1_000);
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
