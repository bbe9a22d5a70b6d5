package io.rankgrove.bench;

import io.rankgrove.bench.WorkloadSpec.Variety;
import io.rankgrove.bench.part.BenchSection;
import io.rankgrove.bench.part.Figure;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.remote.JobsClient;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * How long a small job waits beside one that does all the harm it can within the limits: it has
 * nearly the most nodes allowed, shares no path between ranks, and sends as fast as it is let.
 */
final class FloodBench implements BenchSection {
  private static final WorkloadSpec FLOOD = WorkloadSpec.of(1_950, 1_000).with(Variety.OWN_TREES);
  private static final int ROUNDS = 4;

  /** The rest of the flood is merged in this time, and its tree summed up. */
  private static final Duration AFTERMATH = Duration.ofSeconds(20);

  private static final String SMALL_JOB = "small";
  private static final int SMALL_RANKS = 256;

  /** It reaches every rank in turn, and the next partition each time. */
  private static final int RANK_STEP = 33;

  private static final Duration POLL_INTERVAL = Duration.ofMillis(30);
  private static final Duration TIMEOUT = Duration.ofMinutes(3);

  private final @Nullable Path launcher;

  FloodBench(@Nullable Path launcher) {
    this.launcher = launcher;
  }

  @Override
  public List<Figure> run(Consumer<String> progress) throws IOException, InterruptedException {
    progress.accept("starting a server");
    try (ServerProcess server = new ServerProcess(launcher);
        HttpSender heavy = new HttpSender(server.api(), 5);
        HttpSender light = new HttpSender(server.api(), 1)) {
      JobsClient jobs = new JobsClient(server.api());
      int sent = 0;
      timeUntilVisibleMs(light, jobs, sent++);
      progress.accept("flooding");
      FutureTask<Long> flood = new FutureTask<>(() -> flood(heavy));
      new Thread(flood).start();
      DoubleStream.Builder waits = DoubleStream.builder();
      do {
        waits.add(timeUntilVisibleMs(light, jobs, sent++));
      } while (!flood.isDone() || System.nanoTime() - flood.get() < AFTERMATH.toNanos());
      new AppliedTimes(server.api(), POLL_INTERVAL, ROUNDS * FLOOD.ranks() + sent)
          .await(ROUNDS * FLOOD.ranks() + sent);
      double[] waitsMs = waits.build().toArray();
      String label = "Another job's wait until visible, ";
      return List.of(
          new Figure(
              "flood.visibleMedianMs",
              label + "median",
              Percentiles.of(Arrays.stream(waitsMs)).median(),
              "ms"),
          new Figure(
              "flood.visibleLongestMs",
              label + "longest",
              Arrays.stream(waitsMs).max().orElseThrow(),
              "ms"));
    } catch (ExecutionException e) {
      throw new OperationFailedException("the flood failed: " + e.getCause(), e);
    }
  }

  /** Returns when the server had taken all of it, by {@link System#nanoTime}. */
  private static long flood(HttpSender sender) throws InterruptedException {
    sender.postRounds(new Workload(FLOOD), ROUNDS);
    return System.nanoTime();
  }

  private static double timeUntilVisibleMs(HttpSender sender, JobsClient jobs, int number)
      throws InterruptedException {
    Shape.Builder shape = Shape.builder();
    shape.add(Shape.ROOT, "main");
    Fragment fragment =
        Fragment.builder(SMALL_JOB, "bench", number / SMALL_RANKS)
            .rank(number * RANK_STEP % SMALL_RANKS)
            .shape(shape.build())
            .columns(MetricColumn.of(Metric.exclusive("time", "sec"), 0.001))
            .build();
    long sentNs = System.nanoTime();
    sender.post(action -> action.accept(fragment));
    while (jobs.find(SMALL_JOB).map(job -> job.counters().applied()).orElse(0L) <= number) {
      if (System.nanoTime() - sentNs > TIMEOUT.toNanos()) {
        throw new OperationFailedException("the small job's fragment was never merged");
      }
      Thread.sleep(POLL_INTERVAL.toMillis());
    }
    return (System.nanoTime() - sentNs) / 1e6;
  }
}
