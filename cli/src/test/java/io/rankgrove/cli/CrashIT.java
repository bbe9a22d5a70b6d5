package io.rankgrove.cli;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.broker.EmbeddedBroker;
import io.rankgrove.cli.internal.Logging;
import io.rankgrove.intake.IntakeReport;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.remote.ApiClient;
import io.rankgrove.remote.JobsClient;
import io.rankgrove.server.json.JobSummary;
import io.rankgrove.testing.Fragments;
import io.rankgrove.testing.IndependentMerge;
import io.rankgrove.testing.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills {@code serve} while a sender is at work. Of the scenarios' fragments, half are merged
 * before the kill, and half are acknowledged just before it. Nothing acknowledged is sent again.
 */
class CrashIT {
  private static final String STEADY = "steady";
  private static final String TOPIC = "rankgrove.fragments";
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final int PARTITIONS = 4;

  @TempDir Path directory;

  /** Records in the fragments topic, and those of them whose merge is committed. */
  private record Queue(long stored, long merged) {}

  @Test
  void everythingAcknowledgedBeforeAKillIsThereExactlyOnce() throws Exception {
    Path data = directory.resolve("data");
    List<Fragment> sent = scenarios();
    int half = sent.size() / 2;
    List<Fragment> steady;
    try (ServeProcess doomed = ServeProcess.start(data, "--partitions", PARTITIONS)) {
      assertThat(post(doomed, sent.subList(0, half), PATIENCE).pending()).isZero();
      CountDownLatch flowing = new CountDownLatch(10);
      FutureTask<List<Fragment>> sender = new FutureTask<>(() -> sendUntilRefused(doomed, flowing));
      new Thread(sender).start();
      assertThat(flowing.await(PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
      post(doomed, sent.subList(half, sent.size()), Duration.ZERO);
      doomed.process().kill();
      steady = sender.get();
    }
    sent.addAll(steady);

    Queue atKill = queueIn(copy(data.resolve("broker")));
    assertThat(atKill.stored()).isBetween(sent.size() - 1L, (long) sent.size());
    assertThat(atKill.merged()).as("merged at the kill").isBetween((long) half, sent.size() - 2L);

    try (ServeProcess restarted = ServeProcess.start(data)) {
      // As a client would, since it had no answer to this one.
      post(restarted, steady.subList(steady.size() - 1, steady.size()), Duration.ZERO);
      // A deletion is answered once every partition has merged all that came before it.
      post(restarted, List.of(delta(0).job("marker").build()), PATIENCE);
      restarted.rankgrove("jobs", "delete", "marker").succeeded();

      assertThat(restarted.metric(ServeProcess.REPLAYED))
          .as("fragments read back, since the kill came between checkpoints")
          .isPositive();
      // Repeats are dropped, so a record that was merged twice would show only in the counters.
      List<JobSummary> jobs = new JobsClient(new ApiClient(restarted.url())).list();
      assertThat(jobs.stream().mapToLong(job -> job.counters().received()).sum())
          .isEqualTo(atKill.stored() + 1);
      for (var job : sent.stream().collect(Collectors.groupingBy(Fragment::job)).entrySet()) {
        IndependentMerge.of(job.getValue()).assertMatches(restarted.rows(job.getKey()));
      }
    }
  }

  private static List<Fragment> scenarios() {
    List<Fragment> fragments = new ArrayList<>();
    for (int seed = 0; seed < 12; seed++) {
      fragments.addAll(Scenario.generate("seed-" + seed, seed).fragments());
    }
    Collections.shuffle(fragments, new Random(1));
    return fragments;
  }

  /** Returns what it sent, of which only the last was not acknowledged. */
  private static List<Fragment> sendUntilRefused(ServeProcess server, CountDownLatch acknowledged)
      throws InterruptedException {
    List<Fragment> sent = new ArrayList<>();
    try {
      while (true) {
        Fragment next = delta(sent.size()).build();
        sent.add(next);
        post(server, List.of(next), Duration.ZERO);
        acknowledged.countDown();
      }
    } catch (OperationFailedException killed) {
      return sent;
    }
  }

  private static Fragment.Builder delta(int sequence) {
    return Fragments.tree(200, node -> node / 10)
        .job(STEADY)
        .rank(sequence % 8 * 32)
        .sequence(sequence);
  }

  private static IntakeReport post(ServeProcess server, List<Fragment> fragments, Duration patience)
      throws InterruptedException {
    return new JobsClient(new ApiClient(server.url()))
        .deliver(SharedService.encode(fragments.toArray(Fragment[]::new)), patience);
  }

  /** Looking at a copy leaves the recovery of the original to the restart. */
  private Path copy(Path original) throws IOException {
    Path copy = directory.resolve("copy");
    try (Stream<Path> files = Files.walk(original)) {
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(original.relativize(file)));
      }
    }
    return copy;
  }

  private static Queue queueIn(Path brokerData) throws Exception {
    Logging.silence();
    try (EmbeddedBroker broker = EmbeddedBroker.start(brokerData, 0);
        Admin admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrap()))) {
      // Settles the transaction that the kill interrupted, whose offsets might yet count.
      List<String> producers =
          admin.listTransactions().all().get().stream()
              .map(TransactionListing::transactionalId)
              .toList();
      admin.fenceProducers(producers).all().get();
      var ends =
          admin.listOffsets(
              IntStream.range(0, PARTITIONS)
                  .boxed()
                  .collect(toMap(p -> new TopicPartition(TOPIC, p), p -> OffsetSpec.latest())));
      var committed = admin.listConsumerGroupOffsets("rankgrove").partitionsToOffsetAndMetadata();
      return new Queue(
          ends.all().get().values().stream().mapToLong(end -> end.offset()).sum(),
          committed.get().entrySet().stream()
              .filter(offset -> offset.getKey().topic().equals(TOPIC))
              .mapToLong(offset -> offset.getValue().offset())
              .sum());
    }
  }
}
