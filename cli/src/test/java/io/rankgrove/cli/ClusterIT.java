package io.rankgrove.cli;

import static io.rankgrove.cli.Cluster.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.model.Fragment;
import io.rankgrove.remote.ApiClient;
import io.rankgrove.remote.JobsClient;
import io.rankgrove.testing.IndependentMerge;
import io.rankgrove.testing.RangeScenario;
import io.rankgrove.testing.Scenario;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The life of a cluster as one story, because its processes are slow to start. */
class ClusterIT {
  private static final int JOBS = 4;

  private Cluster cluster;

  @Test
  void twoInstancesAnswerAsOneThroughEveryFault(
      @TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory) throws Exception {
    try (Cluster started = new Cluster(directory)) {
      cluster = started;
      aServerWaitsForItsBroker();
      List<String> frames = twoInstancesGiveTheFramesOfOne();
      thePropertiesFileReachesStreamsAndItsClients();
      aBadPeerRequestIsRefused();
      try (Faults faults = new Faults(cluster)) {
        faults.killAndRestart(cluster.first, 1);
        faults.killAndDeleteState(cluster.second, 1);
        aStandbyHoldsThePartitionsOfTheOther(cluster.second);
        faults.pauseUntilFenced(cluster.first);
        faults.killAndRestartBroker(true);
        faults.assertNothingLostOrCountedTwice();
        faults.assertMostStruckBetweenCheckpoints();
      }
      rivalUploadsToBothInstancesGetJobsOfTheirOwn();
      addedPartitionsAreExplainedAndTheRemedyWorks(frames);
    }
  }

  private void aServerWaitsForItsBroker() throws Exception {
    cluster.first.start(0);
    cluster.awaitLiveWithoutKafka(cluster.first);
    for (HttpResponse<String> answer :
        List.of(
            cluster.first.get("/api/v1/jobs"),
            cluster.first.post("/api/v1/fragments", records("early", 0)))) {
      assertThat(answer.statusCode()).as(answer.body()).isEqualTo(503);
      assertThat(answer.headers().firstValue("Retry-After")).isPresent();
    }

    cluster.startBroker();
    cluster.first.ready();
    assertThat(cluster.first.get("/health/ready").statusCode()).isEqualTo(200);
  }

  private List<String> twoInstancesGiveTheFramesOfOne() throws Exception {
    sendJobs(cluster.first, "alone");
    List<String> frames = frames(cluster.first, "alone");

    cluster.second.start(0);
    cluster.second.ready();
    await("the partitions are shared")
        .until(() -> cluster.partitionsOf(cluster.second).size() == Cluster.PARTITIONS / 2);
    double appliedAlone = cluster.first.applied();
    sendJobs(cluster.second, "shared");

    await("both have merged")
        .until(() -> cluster.first.applied() > appliedAlone && cluster.second.applied() > 0);
    for (Instance instance : cluster.instances()) {
      assertThat(frames(instance, "alone")).isEqualTo(frames);
      assertThat(frames(instance, "shared")).isEqualTo(frames);
      for (int seed = 0; seed < JOBS; seed++) {
        IndependentMerge.of(Scenario.generate("shared" + seed, seed).fragments())
            .assertMatches(instance.ready().rows("shared" + seed));
      }
    }
    return frames;
  }

  /** That the consumers have the file's client id shows in {@link Cluster#partitionsOf}. */
  private void thePropertiesFileReachesStreamsAndItsClients() throws Exception {
    List<String> producers =
        cluster.admin.listTransactions().all().get().stream()
            .map(TransactionListing::transactionalId)
            .toList();
    assertThat(cluster.admin.describeTransactions(producers).all().get().values())
        .hasSizeGreaterThanOrEqualTo(2)
        .extracting(TransactionDescription::transactionTimeoutMs)
        .containsOnly((long) Instance.TRANSACTION_TIMEOUT_MS);
  }

  private void aBadPeerRequestIsRefused() throws Exception {
    for (byte[] request : List.of(new byte[0], new byte[] {2, 2, 127}, new byte[] {8, 0})) {
      HttpResponse<String> answer = cluster.first.post("/internal/partition", request);
      assertThat(answer.statusCode()).as(answer.body()).isEqualTo(400);
    }
  }

  private void rivalUploadsToBothInstancesGetJobsOfTheirOwn() throws Exception {
    List<Callable<HttpResponse<String>>> rivals = new ArrayList<>();
    for (Instance instance :
        List.of(cluster.first, cluster.second, cluster.first, cluster.second)) {
      byte[] profile = ProfilesRouteIT.profile(rivals.size() + 1);
      rivals.add(() -> instance.post("/api/v1/jobs/rival/profiles?new&wait", profile));
    }
    ExecutorService senders = Executors.newCachedThreadPool();
    List<String> names = new ArrayList<>();
    for (Future<HttpResponse<String>> answer : senders.invokeAll(rivals)) {
      names.add(new ObjectMapper().readTree(answer.get().body()).path("job").asText());
    }
    senders.shutdown();
    assertThat(names).containsExactlyInAnyOrder("rival", "rival-2", "rival-3", "rival-4");
  }

  /** The instance started without state, so it has a store only for what it was given since. */
  private void aStandbyHoldsThePartitionsOfTheOther(Instance instance) throws Exception {
    assertThat(cluster.partitionsOf(instance)).hasSizeLessThan(Cluster.PARTITIONS);
    await("a store of jobs for every partition")
        .ignoreExceptions()
        .until(
            () -> {
              try (Stream<Path> files = Files.walk(instance.state())) {
                return files.filter(file -> file.endsWith("rocksdb/jobs")).count()
                    == Cluster.PARTITIONS;
              }
            });
  }

  private void addedPartitionsAreExplainedAndTheRemedyWorks(List<String> frames) throws Exception {
    String explanation =
        "topic rankgrove.fragments has 6 partitions, but the stored jobs are spread over 4";
    cluster
        .admin
        .createPartitions(Map.of(Cluster.FRAGMENTS, NewPartitions.increaseTo(6)))
        .all()
        .get();
    for (Instance instance : cluster.instances()) {
      assertStops(instance, explanation);
    }
    cluster.first.start(0);
    assertStops(cluster.first, explanation);

    cluster.admin.deleteTopics(List.of(Cluster.FRAGMENTS)).all().get();
    cluster.first.start(0);
    assertThat(frames(cluster.first, "shared")).isEqualTo(frames);
    // The new topic's offsets start afresh, and what was merged must still count as seen.
    JobsClient jobs = new JobsClient(new ApiClient(cluster.first.ready().url()));
    assertThat(jobs.deliver(records("shared0", 0), Cluster.PATIENCE).applied()).isZero();
    sendJobs(cluster.first, "later");
    assertThat(frames(cluster.first, "later")).isEqualTo(frames);
  }

  private static void assertStops(Instance instance, String explanation) {
    Run stopped = instance.process().awaitExit();
    assertThat(stopped.exitCode()).isEqualTo(1);
    assertThat(stopped.err()).contains(explanation, "delete the topic").doesNotContain("\tat ");
  }

  private static void sendJobs(Instance instance, String prefix) throws InterruptedException {
    JobsClient jobs = new JobsClient(new ApiClient(instance.ready().url()));
    for (int seed = 0; seed < JOBS; seed++) {
      assertThat(jobs.deliver(records(prefix + seed, seed), Cluster.PATIENCE).pending()).isZero();
    }
    byte[] ranges =
        SharedService.encodeRanges(RangeScenario.generate(prefix + "-ranges", 0).records());
    assertThat(jobs.deliver(ranges, Cluster.PATIENCE).pending()).isZero();
  }

  private static byte[] records(String job, int seed) {
    return SharedService.encode(Scenario.generate(job, seed).fragments().toArray(Fragment[]::new));
  }

  /** Each way of reading that instances ask each other for: whole, one rank, collapsed, ranges. */
  private static List<String> frames(Instance instance, String prefix) {
    ServeProcess server = instance.ready();
    List<String> frames = new ArrayList<>();
    for (int seed = 0; seed < JOBS; seed++) {
      for (String step : List.of("--thread=0", "--rank=0", "--collapse=all", "--reduce=median")) {
        frames.add(
            server
                .rankgrove("show", "job:" + prefix + seed, step, "--format=csv")
                .succeeded()
                .out());
      }
    }
    for (String option : List.of("--load", "--rank=70")) {
      frames.add(
          server
              .rankgrove("timeline", "job:" + prefix + "-ranges", option, "--format=csv")
              .succeeded()
              .out());
    }
    return frames;
  }
}
