package io.rankgrove.bench;

import io.rankgrove.cli.internal.TemporaryDirectory;
import io.rankgrove.cli.internal.remote.ApiClient;
import io.rankgrove.cli.internal.remote.JobsClient;
import io.rankgrove.client.Publisher;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.views.option.Durations;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A server, in a process of its own, under a job whose ranks each send every five seconds. A reader
 * keeps asking how many fragments it has applied, and another for the view across ranks.
 */
public final class LiveBench implements BenchSection {
  private static final Duration INTERVAL = Duration.ofSeconds(5);
  private static final Duration ASK_EVERY = Duration.ofMillis(30);
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final int RANKS = WorkloadSpec.KIND.ranks();
  private static final int WARM_UP_ROUNDS = 10;
  private static final int MEASURED_ROUNDS = 8;
  private static final int FRAGMENTS = RANKS * (WARM_UP_ROUNDS + MEASURED_ROUNDS);
  private static final Pattern READY = Pattern.compile("HTTP +(\\S+)\\s+Kafka +(\\S+)\\s");

  private final Class<?> main;

  public LiveBench(Class<?> main) {
    this.main = main;
  }

  @Override
  public String name() {
    return "live";
  }

  @Override
  public List<Figure> run(Consumer<String> progress) throws IOException, InterruptedException {
    progress.accept("starting a server");
    // The launcher's options, without the class data that fits this command only.
    List<String> options =
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
            .filter(option -> option.startsWith("-X") && !option.contains("Shar"))
            .toList();
    try (TemporaryDirectory data = TemporaryDirectory.create("rankgrove-bench")) {
      Path log = data.path().resolve("serve.log");
      Process server =
          Processes.of(
                  main,
                  options,
                  log,
                  "serve",
                  "--port=0",
                  "--kafka-port=0",
                  "--data=" + data.path().resolve("data"))
              .start();
      Thread stop = new Thread(server::destroy);
      Runtime.getRuntime().addShutdownHook(stop);
      try {
        Matcher ready = awaitReady(server, log);
        progress.accept(
            "sending for " + Durations.describe(INTERVAL.multipliedBy(FRAGMENTS / RANKS)));
        return measure(server.toHandle(), new ApiClient(ready.group(1)), ready.group(2));
      } finally {
        Runtime.getRuntime().removeShutdownHook(stop);
        server.destroyForcibly().waitFor();
      }
    }
  }

  private static Matcher awaitReady(Process server, Path log)
      throws IOException, InterruptedException {
    while (true) {
      Matcher ready = READY.matcher(Files.readString(log));
      if (ready.find()) {
        return ready;
      }
      if (server.waitFor(ASK_EVERY.toMillis(), TimeUnit.MILLISECONDS)) {
        throw new OperationFailedException("serve failed: " + Files.readString(log).strip());
      }
    }
  }

  private static List<Figure> measure(ProcessHandle server, ApiClient api, String bootstrap)
      throws IOException, InterruptedException {
    AtomicLongArray sentNs = new AtomicLongArray(FRAGMENTS);
    long startNs = System.nanoTime();
    ExecutorService threads = Executors.newCachedThreadPool();
    try (Publisher publisher = Publisher.connect(bootstrap)) {
      List<Future<?>> others =
          List.of(
              threads.submit(() -> send(publisher, sentNs)),
              threads.submit(() -> keepViewing(api)));
      JobsClient jobs = new JobsClient(api);
      long[] visibleNs = new long[FRAGMENTS];
      int first = WARM_UP_ROUNDS * RANKS;
      int seen = awaitApplied(jobs, 0, first, visibleNs, startNs);
      Duration cpuBefore = Processes.cpu(server);
      long measuredFromNs = System.nanoTime();
      awaitApplied(jobs, seen, FRAGMENTS, visibleNs, startNs);
      double cores =
          (double) Processes.cpu(server).minus(cpuBefore).toNanos()
              / (System.nanoTime() - measuredFromNs);
      for (Future<?> other : others) {
        other.get();
      }
      double[] lagsMs =
          IntStream.range(first, FRAGMENTS)
              .mapToDouble(n -> (visibleNs[n] - sentNs.get(n)) / 1e6)
              .sorted()
              .toArray();
      List<Figure> figures = new ArrayList<>();
      figures.add(
          new Figure(
              "live.visibleMedianMs",
              "From sending to visible, median",
              lagsMs[lagsMs.length / 2],
              "ms"));
      figures.add(
          new Figure(
              "live.visibleP99Ms",
              "From sending to visible, 99th percentile",
              lagsMs[lagsMs.length * 99 / 100],
              "ms"));
      figures.add(new Figure("live.cores", "The server's CPU", cores, "cores"));
      figures.addAll(
          Processes.peakResident(
              server, "live.peakResidentMb", "The server's peak resident memory"));
      return figures;
    } catch (ExecutionException e) {
      throw new OperationFailedException("the live job failed: " + e.getCause(), e);
    } finally {
      threads.shutdownNow();
    }
  }

  /** The nth fragment counts as visible at the first answer that has n applied. */
  private static int awaitApplied(
      JobsClient jobs, int from, int until, long[] visibleNs, long startNs)
      throws InterruptedException {
    long deadlineNs = startNs + INTERVAL.multipliedBy(FRAGMENTS / RANKS).plus(PATIENCE).toNanos();
    int seen = from;
    while (seen < until) {
      if (System.nanoTime() - deadlineNs > 0) {
        throw new OperationFailedException(
            "the server has applied only " + seen + " of " + FRAGMENTS + " fragments");
      }
      Thread.sleep(ASK_EVERY.toMillis());
      int applied = jobs.list().stream().mapToInt(job -> (int) job.counters().applied()).sum();
      Arrays.fill(visibleNs, seen, applied, System.nanoTime());
      seen = applied;
    }
    return seen;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // One that fails is never counted as applied.
  private static void send(Publisher publisher, AtomicLongArray sentNs) {
    Workload workload = new Workload(WorkloadSpec.KIND);
    SendSchedule pace = new SendSchedule(INTERVAL, RANKS);
    for (int round = 0; round < FRAGMENTS / RANKS; round++) {
      workload.nextRound(
          made -> {
            Fragment fragment = pace.whenDue(made);
            sentNs.set((int) fragment.sequence() * RANKS + fragment.rank(), System.nanoTime());
            publisher.send(fragment);
          });
    }
  }

  private static int keepViewing(ApiClient api) throws IOException, InterruptedException {
    int views = 0;
    for (; views < FRAGMENTS / RANKS - 1; views++) {
      Thread.sleep(INTERVAL.toMillis());
      PipelineBench.viewAcrossRanks(api);
    }
    return views;
  }
}
