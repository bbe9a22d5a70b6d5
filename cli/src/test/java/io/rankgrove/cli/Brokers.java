package io.rankgrove.cli;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Kafka nodes that are both broker and controller, each a process of its own, numbered from 0. They
 * have Kafka's defaults for topics, which are one replica and creation on first use.
 */
final class Brokers implements AutoCloseable {
  private final List<String> addresses = new ArrayList<>();
  private final List<Path> settingFiles = new ArrayList<>();
  private final Map<Integer, ChildProcess> processes = new HashMap<>();

  /** Starts nothing. */
  Brokers(Path directory, int count, String... moreSettings) throws IOException {
    List<String> controllers = IntStream.range(0, count).mapToObj(unused -> freeAddress()).toList();
    String voters =
        IntStream.range(0, count)
            .mapToObj(id -> id + "@" + controllers.get(id))
            .collect(joining(","));
    for (int id = 0; id < count; id++) {
      Path own = Files.createDirectories(directory.resolve("broker" + id));
      addresses.add(freeAddress());
      List<String> settings =
          new ArrayList<>(
              List.of(
                  "process.roles=broker,controller",
                  "node.id=" + id,
                  "log.dirs=" + own.resolve("topics"),
                  "listeners=PLAINTEXT://%s,CONTROLLER://%s"
                      .formatted(addresses.get(id), controllers.get(id)),
                  "controller.listener.names=CONTROLLER",
                  "controller.quorum.voters=" + voters,
                  "offsets.topic.replication.factor=" + count,
                  "transaction.state.log.replication.factor=" + count,
                  "transaction.state.log.min.isr=" + Math.min(2, count),
                  // These only make it smaller and quicker to start.
                  "offsets.topic.num.partitions=3",
                  "transaction.state.log.num.partitions=3",
                  "group.initial.rebalance.delay.ms=0",
                  "log.cleaner.dedupe.buffer.size=" + (16 << 20)));
      settings.addAll(List.of(moreSettings));
      settingFiles.add(Files.write(own.resolve("server.properties"), settings));
    }
  }

  String bootstrap() {
    return String.join(",", addresses);
  }

  /** Starts those that are not running, and waits until all take requests. */
  void startAll() throws IOException {
    for (int id = 0; id < settingFiles.size(); id++) {
      if (!processes.containsKey(id)) {
        processes.put(
            id,
            new ChildProcess(
                ChildProcess.commandOfMain(QuorumNodeMain.class, settingFiles.get(id))));
      }
    }
    processes.values().forEach(process -> process.awaitOutput(BrokerMain.READY));
  }

  void kill(int id) {
    processes.remove(id).kill();
  }

  @Override
  public void close() {
    processes.values().forEach(ChildProcess::close);
  }

  private static String freeAddress() {
    return "127.0.0.1:" + Cluster.freePort();
  }
}
