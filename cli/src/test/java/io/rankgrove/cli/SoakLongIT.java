package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;
import static org.awaitility.Awaitility.await;

import io.rankgrove.merge.internal.active.WriterSettings;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.remote.ApiClient;
import io.rankgrove.remote.JobsClient;
import io.rankgrove.server.json.JobSummary;
import io.rankgrove.testing.Fragments;
import io.rankgrove.testing.IndependentMerge;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code serve} holds on to. It runs by the launcher, whose memory settings users get. */
class SoakLongIT {
  private static final int MINUTES = Integer.getInteger("minutes", 60);
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final int LIVE_JOBS = 20;
  private static final int RANKS = 16;
  private static final int JOBS_PER_FULL_CHECK = 10;
  private static final int SECONDS_PER_QUERY = 10;
  private static final double MAX_GROWTH_MIB_PER_MINUTE = 2;
  private static final Metric BYTES = Metric.exclusive("bytes", "B");

  @TempDir Path data;
  private ServeProcess server;
  private JobsClient jobs;

  /** In MiB. */
  private record Sample(
      long second, double resident, double committed, double broker, double state) {}

  @BeforeEach
  void start() throws IOException {
    String launcher = ChildProcess.HOME.resolve("rankgrove").toString();
    String[] words = Run.texts(launcher, "serve", "--data", data, "--port", 0, "--kafka-port", 0);
    server = ServeProcess.whenReady(new ChildProcess(new ProcessBuilder(words)));
    jobs = new JobsClient(new ApiClient(server.url()));
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void memoryAndDiskLevelOffWhileJobsComeAndGo() throws Exception {
    List<Sample> samples = new ArrayList<>();
    long startNs = System.nanoTime();
    int made = 0;
    EndlessJob endless = new EndlessJob();
    for (long second = 0; second < 60L * MINUTES; second = secondsSince(startNs)) {
      samples.add(
          new Sample(
              second,
              residentMib(),
              server.metric("jvm_memory_committed_bytes") / (1 << 20),
              diskMib("broker"),
              diskMib("state")));
      // Without waiting for the merger, as recorders send.
      jobs.deliver(SharedService.encode(endless.nextRound()), Duration.ZERO);
      if (made % SECONDS_PER_QUERY == SECONDS_PER_QUERY - 1) {
        server.rankgrove("ranks", "job:" + EndlessJob.JOB).succeeded();
        server.rankgrove("show", "job:" + EndlessJob.JOB, "--last=1m").succeeded();
      }
      send(job(made, 1_000, RANKS, 4));
      if (made >= LIVE_JOBS) {
        checkAndDelete(made - LIVE_JOBS);
      }
      made++;
      TimeUnit.NANOSECONDS.sleep(
          startNs + TimeUnit.SECONDS.toNanos(second + 1) - System.nanoTime());
    }

    Duration cpu =
        ProcessHandle.of(server.process().pid()).orElseThrow().info().totalCpuDuration().get();
    System.out.printf("%d jobs; the server used %d s of CPU%n", made, cpu.toSeconds());
    System.out.println("Peaks in MiB\nminute  resident  JVM committed  broker/  state/");
    for (int minute = 0; minute < MINUTES; minute++) {
      System.out.printf(
          "%6d %9.0f %14.0f %8.0f %7.0f%n",
          minute + 1,
          peak(samples, Sample::resident, minute, minute + 1),
          peak(samples, Sample::committed, minute, minute + 1),
          peak(samples, Sample::broker, minute, minute + 1),
          peak(samples, Sample::state, minute, minute + 1));
    }
    double slope = residentMibPerMinute(samples);
    System.out.printf("In the second half, resident memory grew by %.2f MiB a minute%n", slope);
    assertThat(jobs.list()).hasSize(LIVE_JOBS + 1);
    await()
        .untilAsserted(
            () ->
                assertThat(jobs.find(EndlessJob.JOB).orElseThrow().counters())
                    .isEqualTo(endless.counters()));
    endless.totals().assertMatches(server.rows(EndlessJob.JOB));
    assertSoftly(
        all -> {
          all.assertThat(slope).as("resident MiB a minute").isLessThan(MAX_GROWTH_MIB_PER_MINUTE);
          all.assertThat(growth(samples, Sample::broker)).as("broker/").isLessThan(1.25);
          all.assertThat(growth(samples, Sample::state)).as("state/").isLessThan(1.25);
        });
  }

  @Test
  void aQuietServerGivesTheSpaceOfADeletedJobBack() throws Exception {
    send(job(0, 100, RANKS, 1));
    send(job(1, 150_000, 24, 1));
    // Long enough for Kafka to count the job as compacted already, which is the hard case.
    Thread.sleep(WriterSettings.CHECKPOINT_WITHIN.plusSeconds(10).toMillis());
    Map<String, Double> before = reclaimable();
    System.out.println("MiB before the deletion: " + before);
    assertThat(before.values()).allMatch(mib -> mib > 4);

    assertThat(jobs.delete(name(1), PATIENCE)).isTrue();
    long deletedNs = System.nanoTime();
    try {
      await()
          .atMost(Duration.ofMinutes(3))
          .pollInterval(Duration.ofSeconds(2))
          .untilAsserted(
              () ->
                  assertThat(reclaimable())
                      .allSatisfy((what, mib) -> assertThat(mib).isLessThan(before.get(what) / 5)));
    } finally {
      System.out.printf("MiB %d s after it: %s%n", secondsSince(deletedNs), reclaimable());
    }
    IndependentMerge.of(job(0, 100, RANKS, 1)).assertMatches(server.rows(name(0)));
  }

  private Map<String, Double> reclaimable() throws IOException {
    Map<String, Double> sizes = new LinkedHashMap<>();
    for (String topic : List.of("-jobs-changelog", "-trees-changelog", ".merged")) {
      double sum = 0;
      try (DirectoryStream<Path> partitions =
          Files.newDirectoryStream(data.resolve("broker"), "rankgrove" + topic + "-*")) {
        for (Path partition : partitions) {
          sum += diskMib(partition.toString());
        }
      }
      sizes.put("rankgrove" + topic, sum);
    }
    sizes.put("state/", diskMib("state"));
    return sizes;
  }

  private void send(List<Fragment> fragments) throws InterruptedException {
    int together = Math.max(1, 100_000 / fragments.get(0).shape().size());
    for (int from = 0; from < fragments.size(); from += together) {
      List<Fragment> some = fragments.subList(from, Math.min(from + together, fragments.size()));
      byte[] records = SharedService.encode(some.toArray(Fragment[]::new));
      assertThat(jobs.deliver(records, PATIENCE).pending()).isZero();
    }
  }

  private void checkAndDelete(int number) throws Exception {
    assertThat(jobs.find(name(number)).orElseThrow().counters())
        .isEqualTo(new JobSummary.Received(RANKS * 4, RANKS * 4, 0, 0));
    if (number % JOBS_PER_FULL_CHECK == 0) {
      IndependentMerge.of(job(number, 1_000, RANKS, 4)).assertMatches(server.rows(name(number)));
    }
    assertThat(jobs.delete(name(number), PATIENCE)).isTrue();
  }

  /** Its labels are its own, so that no cache is spared, and its values do not compress. */
  private static List<Fragment> job(int number, int nodes, int ranks, int deltas) {
    Random random = new Random(number);
    Shape.Builder tree = Shape.builder();
    for (int node = 0; node < nodes; node++) {
      tree.add(node == 0 ? Shape.ROOT : (node - 1) / 10, "f" + number + "_" + node);
    }
    Shape shape = tree.build();
    List<Fragment> fragments = new ArrayList<>();
    for (int i = 0; i < ranks * deltas; i++) {
      fragments.add(
          Fragment.builder(name(number), "soak", i / ranks)
              .rank(i % ranks * 16)
              .shape(shape)
              .columns(
                  MetricColumn.of(Fragments.TIME, random.doubles(nodes).toArray()),
                  MetricColumn.of(BYTES, random.doubles(nodes).toArray()))
              .build());
    }
    return fragments;
  }

  private static String name(int number) {
    return "soak-" + number;
  }

  /** The slope of the least-squares line through each minute's peak in the second half. */
  private static double residentMibPerMinute(List<Sample> samples) {
    int first = MINUTES / 2;
    double middle = (first + MINUTES - 1) / 2.0;
    double products = 0;
    double squares = 0;
    for (int minute = first; minute < MINUTES; minute++) {
      products += (minute - middle) * peak(samples, Sample::resident, minute, minute + 1);
      squares += (minute - middle) * (minute - middle);
    }
    return products / squares;
  }

  /** The last third's peak over the middle third's. Steady growth from nothing gives 1.5. */
  private static double growth(List<Sample> samples, ToDoubleFunction<Sample> size) {
    double third = MINUTES / 3.0;
    return peak(samples, size, 2 * third, MINUTES) / peak(samples, size, third, 2 * third);
  }

  private static double peak(
      List<Sample> samples, ToDoubleFunction<Sample> size, double fromMinute, double toMinute) {
    return samples.stream()
        .filter(sample -> sample.second >= 60 * fromMinute && sample.second < 60 * toMinute)
        .mapToDouble(size)
        .max()
        .orElseThrow();
  }

  private double residentMib() throws IOException {
    return firstNumberAsMib("ps", "-o", "rss=", "-p", server.process().pid());
  }

  /** By blocks, since Kafka's indexes are large files with little in them. */
  private double diskMib(String folder) throws IOException {
    return firstNumberAsMib("du", "-sk", data.resolve(folder));
  }

  private static double firstNumberAsMib(Object... command) throws IOException {
    String out = new ChildProcess(new ProcessBuilder(Run.texts(command))).awaitExit().out();
    return Math.round(Long.parseLong(out.strip().split("\\s", 2)[0]) / 102.4) / 10.0;
  }

  private static long secondsSince(long startNs) {
    return TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startNs);
  }
}
