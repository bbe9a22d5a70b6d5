package io.rankgrove.bench;

import io.rankgrove.bench.part.BenchSection;
import io.rankgrove.bench.part.Figure;
import io.rankgrove.remote.ApiClient;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * A server, in a process of its own, under a job whose ranks each send every five seconds. One
 * reader keeps asking how many fragments it has applied, another asks for the view across ranks,
 * and a third follows the published trees. In the end the server is killed under that load.
 */
final class LiveBench implements BenchSection {
  private static final Duration INTERVAL = Duration.ofSeconds(5);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(30);
  private static final int RANKS = WorkloadSpec.BASELINE.ranks();
  private static final int WARM_UP_ROUNDS = 10;
  private static final int MEASURED_ROUNDS = MergeCost.CHECKPOINT_ROUNDS;

  /** The load goes on while the server starts again, for at most so long. */
  private static final int RESTART_ROUNDS = 24;

  private static final int MAX_ROUNDS = WARM_UP_ROUNDS + MEASURED_ROUNDS + RESTART_ROUNDS;

  private final @Nullable Path launcher;

  LiveBench(@Nullable Path launcher) {
    this.launcher = launcher;
  }

  @Override
  public List<Figure> run(Consumer<String> progress) throws IOException, InterruptedException {
    progress.accept("starting a server");
    try (ServerProcess server = new ServerProcess(launcher);
        PacedSender sender =
            new PacedSender(server.bootstrap(), WorkloadSpec.BASELINE, INTERVAL, MAX_ROUNDS)) {
      AppliedTimes applied = new AppliedTimes(server.api(), POLL_INTERVAL, MAX_ROUNDS * RANKS);
      List<Figure> figures = measure(server, sender, applied, progress);
      progress.accept("killing the server");
      double readySeconds = server.killAndRestart().toMillis() / 1e3;
      figures.add(
          new Figure("live.readyAfterKillSeconds", "Ready after kill -9", readySeconds, "s"));
      progress.accept("checking the totals");
      // The first answer after the restart must not be behind the last before it.
      applied.poll();
      Workload sent = sender.finish();
      applied.await(sender.sent());
      ServedTotals.check(server.api(), sent);
      return figures;
    }
  }

  private static List<Figure> measure(
      ServerProcess server, PacedSender sender, AppliedTimes applied, Consumer<String> progress)
      throws IOException, InterruptedException {
    int first = WARM_UP_ROUNDS * RANKS;
    int end = first + MEASURED_ROUNDS * RANKS;
    applied.await(RANKS);
    CompletableFuture<Percentiles> viewsMs =
        CompletableFuture.supplyAsync(
            () -> viewEachRound(server.api(), sender), task -> new Thread(task).start());
    try (TreeAges trees = new TreeAges(server.bootstrap(), sender)) {
      progress.accept("warming up for " + INTERVAL.toSeconds() * WARM_UP_ROUNDS + " s");
      applied.await(first);
      progress.accept("measuring for " + INTERVAL.toSeconds() * MEASURED_ROUNDS + " s");
      Duration cpuBefore = Processes.cpu(server.handle());
      long fromNs = System.nanoTime();
      applied.await(end);
      long untilNs = System.nanoTime();
      double cores =
          (double) Processes.cpu(server.handle()).minus(cpuBefore).toNanos() / (untilNs - fromNs);
      Percentiles lagsMs = applied.lagsMs(first, end, sender::sentNs);
      String label = "From sending to visible, ";
      List<Figure> figures = new ArrayList<>();
      figures.add(new Figure("live.visibleMedianMs", label + "median", lagsMs.median(), "ms"));
      figures.add(new Figure("live.visibleP99Ms", label + "99th percentile", lagsMs.p99(), "ms"));
      figures.addAll(trees.figures(fromNs, untilNs));
      figures.add(
          new Figure(
              "live.ranksViewMs", "View across ranks, median", viewsMs.join().median(), "ms"));
      figures.add(new Figure("live.cores", "The server's CPU", cores, "cores"));
      figures.addAll(
          Processes.peakResident(
              server.handle(), "live.peakResidentMb", "The server's peak resident memory"));
      return figures;
    }
  }

  private static Percentiles viewEachRound(ApiClient api, PacedSender sender) {
    DoubleStream.Builder timesMs = DoubleStream.builder();
    try {
      for (int round = 1; round < WARM_UP_ROUNDS + MEASURED_ROUNDS; round++) {
        TimeUnit.NANOSECONDS.sleep(sender.dueNs(round * RANKS) - System.nanoTime());
        double timeMs = PipelineBench.timeViewAcrossRanksMs(api);
        if (round >= WARM_UP_ROUNDS) {
          timesMs.add(timeMs);
        }
      }
    } catch (IOException | InterruptedException e) {
      throw new CompletionException(e);
    }
    return Percentiles.of(timesMs.build());
  }
}
