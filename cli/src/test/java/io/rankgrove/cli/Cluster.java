package io.rankgrove.cli;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.cli.internal.Logging;
import io.rankgrove.client.internal.Rejections;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.schemas.Topics;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** A broker and two instances, each a process of its own, and what Kafka knows of them. */
final class Cluster implements AutoCloseable {
  static final int PARTITIONS = 4;
  static final String FRAGMENTS = Topics.DEFAULT.fragments();
  static final Duration PATIENCE = Duration.ofMinutes(2);

  private static final String GROUP = Topics.DEFAULT.prefix();

  /** Below the ports that the system hands out, which could take one while its owner is down. */
  private static final AtomicInteger NEXT_PORT =
      new AtomicInteger(
          Integer.getInteger("firstPort", ThreadLocalRandom.current().nextInt(20_000, 30_000)));

  final Instance first;
  final Instance second;
  final KafkaSettings kafka;
  final Admin admin;
  private final Path directory;
  private final List<String> javaOptions;
  private final int brokerPort = freePort();
  private ChildProcess broker;

  /** Starts nothing. */
  Cluster(Path directory) throws IOException {
    this(directory, List.of());
  }

  /** Takes options for the JVMs of all three processes. */
  Cluster(Path directory, List<String> javaOptions) throws IOException {
    this(directory, javaOptions, "");
  }

  /** On these brokers, unless there are none. */
  Cluster(Path directory, List<String> javaOptions, String brokers) throws IOException {
    this.javaOptions = javaOptions;
    Logging.silence();
    this.directory = directory;
    kafka = KafkaSettings.of(brokers.isEmpty() ? "127.0.0.1:" + brokerPort : brokers);
    first = new Instance("first", directory, kafka.bootstrap(), javaOptions);
    second = new Instance("second", directory, kafka.bootstrap(), javaOptions);
    admin = Admin.create(kafka.propertiesFor("admin"));
  }

  static ConditionFactory await(String what) {
    return Awaitility.await(what)
        .atMost(PATIENCE)
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(100));
  }

  static int freePort() {
    return IntStream.generate(NEXT_PORT::getAndIncrement)
        .filter(Cluster::isFree)
        .findFirst()
        .orElseThrow();
  }

  private static boolean isFree(int port) {
    try (ServerSocket unused = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return true;
    } catch (IOException taken) {
      return false;
    }
  }

  List<Instance> instances() {
    return List.of(first, second);
  }

  Instance otherThan(Instance one) {
    return one == first ? second : first;
  }

  void startBroker() throws IOException {
    ProcessBuilder command =
        ChildProcess.commandOfMain(BrokerMain.class, directory.resolve("broker"), brokerPort);
    command.command().addAll(1, javaOptions);
    broker = new ChildProcess(command);
    broker.awaitOutput(BrokerMain.READY);
  }

  void killBroker() {
    broker.kill();
  }

  void awaitLiveWithoutKafka(Instance instance) {
    await(instance + " misses Kafka")
        .ignoreExceptions()
        .untilAsserted(
            () -> {
              assertThat(instance.get("/health/live").statusCode()).isEqualTo(200);
              HttpResponse<String> ready = instance.get("/health/ready");
              assertThat(ready.statusCode()).isEqualTo(503);
              assertThat(ready.headers().firstValue("Retry-After")).isPresent();
              assertThat(ready.body()).contains("Kafka at " + kafka.bootstrap());
              // It cannot know whether another instance has its partitions by now.
              HttpResponse<String> query = instance.get("/api/v1/jobs");
              assertThat(query.statusCode()).as(query.body()).isEqualTo(503);
            });
  }

  /** The partitions of the fragments topic that the group has given to an instance. */
  Set<Integer> partitionsOf(Instance instance) throws InterruptedException, ExecutionException {
    return members().stream()
        .filter(member -> member.clientId().startsWith(instance.name))
        .flatMap(member -> member.assignment().topicPartitions().stream())
        .filter(partition -> partition.topic().equals(FRAGMENTS))
        .map(TopicPartition::partition)
        .collect(toSet());
  }

  /** How many records each partition of the fragments topic has taken. */
  Map<Integer, Long> stored() throws InterruptedException, ExecutionException {
    Map<TopicPartition, OffsetSpec> ends =
        IntStream.range(0, PARTITIONS)
            .boxed()
            .collect(toMap(p -> new TopicPartition(FRAGMENTS, p), p -> OffsetSpec.latest()));
    return admin.listOffsets(ends).all().get().entrySet().stream()
        .collect(toMap(end -> end.getKey().partition(), end -> end.getValue().offset()));
  }

  /** How many of these partitions' stored records have no committed merge. */
  long pending(Map<Integer, Long> stored, Set<Integer> partitions)
      throws InterruptedException, ExecutionException {
    var committed = admin.listConsumerGroupOffsets(GROUP).partitionsToOffsetAndMetadata().get();
    long pending = 0;
    for (int partition : partitions) {
      var merged = committed.get(new TopicPartition(FRAGMENTS, partition));
      pending += Math.max(0, stored.get(partition) - (merged == null ? 0 : merged.offset()));
    }
    return pending;
  }

  /** The committed records of the rejected topic. */
  int rejected() {
    return Rejections.latest(kafka, any -> true, Integer.MAX_VALUE).size();
  }

  @Override
  public void close() {
    try (ChildProcess last = broker;
        Instance one = first;
        Instance other = second) {
      admin.close(Duration.ZERO);
    }
  }

  /** A broker that has just started may not know the group yet. */
  private Collection<MemberDescription> members() throws InterruptedException, ExecutionException {
    try {
      return admin.describeConsumerGroups(List.of(GROUP)).all().get().get(GROUP).members();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof GroupIdNotFoundException) {
        return List.of();
      }
      throw e;
    }
  }
}
