package io.rankgrove.merge.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rankgrove.broker.EmbeddedBroker;
import io.rankgrove.client.MergedTrees;
import io.rankgrove.client.internal.Delivery;
import io.rankgrove.client.internal.DeliveryReport;
import io.rankgrove.client.internal.KafkaClients;
import io.rankgrove.client.internal.ReceiptedProducer;
import io.rankgrove.merge.internal.active.WriterSettings;
import io.rankgrove.merge.internal.topology.JobWatcher;
import io.rankgrove.merge.internal.topology.MergeListener;
import io.rankgrove.merge.internal.topology.WatchedJob;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Limits;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.assemble.FrameAssembler;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.schemas.MergedTree;
import io.rankgrove.schemas.internal.InputRecords;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** A real broker and a merger in this process, started once for all tests of the module. */
final class Pipeline {
  static final Duration PATIENCE = Duration.ofSeconds(90);
  static final Duration STALL_AFTER = Duration.ofSeconds(6);

  private static Pipeline shared;

  final Path directory;
  final EmbeddedBroker broker;
  final KafkaSettings kafka;
  final Merger merger;
  final ReceiptedProducer receipted;
  final Map<String, LongAdder> committed = new ConcurrentHashMap<>();

  private Pipeline() throws IOException, InterruptedException {
    directory = Files.createTempDirectory(Path.of("target"), "pipeline");
    broker = EmbeddedBroker.start(directory.resolve("kafka"), 0);
    kafka = KafkaSettings.of(broker.bootstrap());
    MergeListener listener =
        (outcome, reason, sinceArrival) ->
            committed
                .computeIfAbsent(
                    reason == null ? outcome.name() : reason.name(), name -> new LongAdder())
                .increment();
    merger = startMerger(kafka, 4, listener);
    receipted = ReceiptedProducer.connect(kafka);
    Runtime.getRuntime().addShutdownHook(new Thread(merger::close));
  }

  /** A merger of these topics, which is ready. */
  Merger startMerger(KafkaSettings topics, int partitions, MergeListener listener)
      throws InterruptedException {
    Merger started =
        Merger.start(
            new MergerSettings(
                topics,
                directory.resolve("state"),
                Limits.DEFAULT,
                STALL_AFTER,
                true,
                false,
                WriterSettings.CHECKPOINT_WITHIN,
                partitions,
                List.of(),
                true,
                new NoPeers(),
                0,
                32L << 20,
                listener,
                new NoWatcher()));
    assertThat(started.awaitReady(PATIENCE)).as("ready: %s", started.failure()).isTrue();
    return started;
  }

  static final class NoWatcher implements JobWatcher {
    @Override
    public void watch(WatchedJob job) {}

    @Override
    public JobStatus judge(JobStatus status) {
      return status;
    }
  }

  static final class NoPeers implements Peers {
    @Override
    public String ownAddress() {
      return "alone.invalid:1";
    }

    @Override
    public InputStream ask(String address, byte[] request) throws IOException {
      throw new IOException("there is no other instance");
    }
  }

  static synchronized Pipeline get() {
    try {
      shared = shared == null ? new Pipeline() : shared;
      return shared;
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  void deleteJob(String job) {
    sendRecords(receipted, List.of(InputRecords.deletion(job)));
  }

  DeliveryReport send(Fragment.Builder... fragments) {
    return send(Arrays.stream(fragments).map(Fragment.Builder::build).toList());
  }

  DeliveryReport send(List<Fragment> fragments) {
    return sendRecords(
        receipted, fragments.stream().flatMap(f -> InputRecords.of(f).stream()).toList());
  }

  static DeliveryReport sendRecords(ReceiptedProducer receipted, List<byte[]> records) {
    try (Delivery delivery = receipted.open()) {
      records.forEach(delivery::send);
      DeliveryReport report = delivery.awaitMerged(PATIENCE);
      assertThat(report.pending()).isZero();
      return report;
    }
  }

  GraphFrame frame(String job) {
    return frame(job, Scope.ALL);
  }

  GraphFrame frame(String job, Scope scope) {
    return FrameAssembler.assemble(merger.job(job), scope, Limits.DEFAULT);
  }

  /** The job's newest merged tree, once it passes the test. */
  MergedTree awaitTree(String job, Predicate<MergedTree> wanted) {
    try (MergedTrees trees = MergedTrees.connect(kafka)) {
      return await()
          .pollInSameThread()
          .atMost(PATIENCE)
          .until(
              () ->
                  trees.poll(Duration.ofMillis(200)).stream()
                      .filter(change -> change.job().equals(job))
                      .flatMap(change -> change.tree().stream())
                      .filter(wanted)
                      .findFirst(),
              Optional::isPresent)
          .orElseThrow();
    }
  }

  /** What a topic holds, read as any program would. */
  List<ConsumerRecord<byte[], byte[]>> read(String topic) {
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    try (KafkaConsumer<byte[], byte[]> consumer = KafkaClients.consumerOf(kafka, topic)) {
      Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
      while (ends.entrySet().stream()
          .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
        consumer.poll(Duration.ofMillis(100)).forEach(records::add);
      }
    }
    return records;
  }
}
