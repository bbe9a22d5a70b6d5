package io.rankgrove.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.bench.part.BenchSection;
import io.rankgrove.bench.part.Figure;
import io.rankgrove.client.Publisher;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.remote.AlertsClient;
import io.rankgrove.remote.ApiClient;
import io.rankgrove.remote.Reply;
import io.rankgrove.server.json.AlertList;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * A server, in a process of its own, under a job whose ranks each send every five seconds and wait
 * for the slowest. After a healthy minute, one function of one rank takes so much longer that the
 * rank has 1.5 times the work.
 */
final class AlertBench implements BenchSection {

  private static final Duration INTERVAL = Duration.ofSeconds(5);

  /** The first deltas cover this much, so that the watcher reads as much as in a long job. */
  private static final Duration PAST = Duration.ofMinutes(10);

  private static final int RANKS = WorkloadSpec.BASELINE.ranks();
  private static final int NODES = WorkloadSpec.BASELINE.nodes();
  private static final int WARM_UP_ROUNDS = 4;
  private static final int HEALTHY_ROUNDS = 12;
  private static final int MOST_SLOW_ROUNDS = 18;
  private static final int RANKS_BETWEEN_POLLS = 64;

  private static final int SLOW_RANK = 617;
  private static final int SLOW_NODE = 400;
  private static final double SLOWDOWN = 1.5;
  private static final double NOISE = 0.05;

  private static final Metric TIME = Metric.exclusive("time", "sec");
  private static final Shape SHAPE = shape();

  private final SplittableRandom random = new SplittableRandom(1);
  private long slowSinceNs = Long.MAX_VALUE;

  @Override
  public List<Figure> run(Consumer<String> progress) throws IOException, InterruptedException {
    progress.accept("starting a server");
    try (ServerProcess server = new ServerProcess(null);
        Publisher publisher = Publisher.connect(server.bootstrap())) {
      SendSchedule schedule = new SendSchedule(INTERVAL, RANKS);
      progress.accept("sending a healthy job for " + INTERVAL.toSeconds() * HEALTHY_ROUNDS + " s");
      send(0, WARM_UP_ROUNDS * RANKS, schedule, publisher);
      double cpuBefore = watcherCpuSeconds(server.api());
      int sent = HEALTHY_ROUNDS * RANKS;
      send(WARM_UP_ROUNDS * RANKS, sent, schedule, publisher);
      double cores =
          (watcherCpuSeconds(server.api()) - cpuBefore)
              / INTERVAL.multipliedBy(HEALTHY_ROUNDS - WARM_UP_ROUNDS).toSeconds();
      List<AlertList.Entry> alerts = alerts(server.api());
      if (!alerts.isEmpty()) {
        throw new OperationFailedException("the healthy job has an alert: " + alerts);
      }

      progress.accept("waiting for the alert of rank " + SLOW_RANK);
      long slowSinceMs = System.currentTimeMillis();
      slowSinceNs = slowSinceMs * 1_000_000;
      while (alerts.isEmpty() && sent < (HEALTHY_ROUNDS + MOST_SLOW_ROUNDS) * RANKS) {
        send(sent, sent + RANKS_BETWEEN_POLLS, schedule, publisher);
        sent += RANKS_BETWEEN_POLLS;
        alerts = alerts(server.api());
      }
      double seconds = (System.currentTimeMillis() - slowSinceMs) / 1e3;
      check(alerts);
      return List.of(
          new Figure("alerts.stragglerSeconds", "From a slowdown to its alert", seconds, "s"),
          new Figure("alerts.watcherCores", "The watcher's CPU", cores, "cores"));
    }
  }

  private static void check(List<AlertList.Entry> alerts) {
    if (alerts.size() != 1
        || !alerts.get(0).ranks().equals(List.of(SLOW_RANK))
        || !alerts.get(0).path().equals(List.of(label(0), label(SLOW_NODE)))) {
      throw new OperationFailedException(
          "rank %s is slow in %s, but the alerts are %s"
              .formatted(SLOW_RANK, label(SLOW_NODE), alerts));
    }
  }

  /** Fragments are numbered in the order of sending. */
  private void send(int from, int to, SendSchedule schedule, Publisher publisher) {
    List<CompletableFuture<?>> stored = new ArrayList<>();
    for (int number = from; number < to; number++) {
      int rank = number % RANKS;
      Fragment due =
          schedule.whenDue(
              Fragment.builder(Workload.JOB, "bench", number / RANKS)
                  .rank(rank)
                  .rankCount(RANKS)
                  .build());
      long startNs = number < RANKS ? due.endNs() - PAST.toNanos() : due.startNs();
      stored.add(
          publisher.send(
              due.toBuilder()
                  .span(startNs, due.endNs())
                  .shape(SHAPE)
                  .columns(MetricColumn.of(TIME, seconds(rank, startNs, due.endNs())))
                  .openNode(0)
                  .build()));
    }
    stored.forEach(CompletableFuture::join);
  }

  /** A step lasts as long as its slowest rank, so the others work less of each second. */
  private double[] seconds(int rank, long startNs, long endNs) {
    double all = (endNs - startNs) / 1e9;
    double slow = Math.min(all, Math.max(0, endNs - slowSinceNs) / 1e9);
    double share = (1 + random.nextDouble(-NOISE, NOISE)) / (1 + NOISE);
    double work = share * (all - slow + slow / SLOWDOWN);
    double excess = rank == SLOW_RANK ? share * (slow - slow / SLOWDOWN) : 0;
    double[] values = new double[NODES];
    Arrays.fill(values, work / (NODES - 1));
    values[SLOW_NODE] += excess;
    values[NODES - 1] = all - work - excess;
    return values;
  }

  private static Shape shape() {
    Shape.Builder shape = Shape.builder();
    for (int node = 0; node < NODES; node++) {
      shape.add(node == 0 ? Shape.ROOT : 0, label(node));
    }
    return shape.build();
  }

  private static String label(int node) {
    return node == NODES - 1 ? "MPI_Allreduce" : "solver::function_" + node;
  }

  private static List<AlertList.Entry> alerts(ApiClient api) throws InterruptedException {
    return new AlertsClient(null, false, 10).ask(api);
  }

  private static double watcherCpuSeconds(ApiClient api) throws IOException, InterruptedException {
    String name = "rankgrove_watcher_cpu_seconds_total ";
    try (Reply reply = api.get("/metrics")) {
      return new String(reply.body().readAllBytes(), UTF_8)
          .lines()
          .filter(line -> line.startsWith(name))
          .mapToDouble(line -> Double.parseDouble(line.substring(name.length())))
          .findFirst()
          .orElseThrow();
    }
  }
}
