package io.rankgrove.bench;

import io.rankgrove.bench.part.BenchSection;
import io.rankgrove.bench.part.Figure;
import io.rankgrove.intake.Intake;
import io.rankgrove.intake.IntakeReport;
import io.rankgrove.intake.PatientIntake;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.remote.JobsClient;
import io.rankgrove.schemas.FragmentCodec;
import io.rankgrove.server.json.JobSummary;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How long a page of the list of jobs takes over HTTP, on a server with 10,000 finished runs, and
 * again while further ones are running. Each job has 2 parameters and 10 entries of metadata. Nine
 * in ten have 4 ranks, and the others 64.
 */
final class ListingBench implements BenchSection {
  private static final int JOBS = 10_000;
  private static final int NAMES = 50;
  private static final int RUNNING_JOBS = 20;
  private static final int RUNNING_RANKS = 64;
  private static final int PAGE = 100;
  private static final int WARM_UPS = 20;
  private static final int REPEATS = 30;
  private static final int JOBS_PER_REQUEST = 100;
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** A query, and how many of the finished jobs it matches. */
  private record Case(String key, String label, int matches, Map<String, String> query) {}

  private static final List<Case> CASES =
      List.of(
          new Case("page", "A page", JOBS, Map.of()),
          new Case(
              "sorted",
              "A page sorted by a parameter",
              JOBS,
              Map.of("sort", "param:size", "reverse", "true")),
          new Case(
              "filtered",
              "A page filtered and sorted",
              JOBS / 2,
              Map.of(
                  "job",
                  "*solver*",
                  "run",
                  "compiler=gcc*",
                  "state",
                  "complete",
                  "sort",
                  "duration")),
          new Case(
              "typed",
              "A page by a filter text",
              JOBS / 2,
              Map.of("filter", "solv compiler=clang-18 complete")));

  @Override
  public List<Figure> run(Consumer<String> progress) throws IOException, InterruptedException {
    progress.accept("starting a server");
    try (ServerProcess server = new ServerProcess(null)) {
      JobsClient jobs = new JobsClient(server.api());
      Intake intake = new PatientIntake(jobs, warning -> {}, new CompletableFuture<>());
      progress.accept("sending the jobs");
      for (int first = 0; first < JOBS; first += JOBS_PER_REQUEST) {
        send(
            intake,
            IntStream.range(first, first + JOBS_PER_REQUEST)
                .boxed()
                .flatMap(ListingBench::finishedJob));
      }
      progress.accept("listing");
      List<Figure> figures = new ArrayList<>();
      figures.add(
          new Figure(
              "listing.firstMs",
              "The first page after they were sent",
              timeMs(jobs, CASES.get(0), 0),
              "ms"));
      figures.addAll(measure(jobs, "idle", "", 0));
      progress.accept("listing beside running jobs");
      send(intake, round(0));
      FutureTask<?> running = new FutureTask<>(() -> keepRunning(intake));
      new Thread(running).start();
      try {
        figures.addAll(
            measure(jobs, "running", ", " + RUNNING_JOBS + " jobs running", RUNNING_JOBS));
      } finally {
        running.cancel(true);
      }
      if (!running.isCancelled()) {
        throw new OperationFailedException("the running jobs stopped sending");
      }
      return figures;
    }
  }

  private static List<Figure> measure(JobsClient jobs, String phase, String note, int running)
      throws InterruptedException {
    List<Figure> figures = new ArrayList<>();
    for (Case one : CASES) {
      double[] timesMs = new double[WARM_UPS + REPEATS];
      for (int i = 0; i < timesMs.length; i++) {
        timesMs[i] = timeMs(jobs, one, running);
      }
      Percentiles times = Percentiles.of(Arrays.stream(timesMs).skip(WARM_UPS));
      String key = "listing." + phase + "." + one.key;
      figures.add(
          new Figure(key + "MedianMs", one.label + note + ", median", times.median(), "ms"));
      figures.add(new Figure(key + "LongestMs", one.label + note + ", longest", times.p99(), "ms"));
    }
    return figures;
  }

  private static double timeMs(JobsClient jobs, Case one, int running) throws InterruptedException {
    List<Map.Entry<String, String>> query = new ArrayList<>(one.query.entrySet());
    query.add(Map.entry("limit", "" + PAGE));
    long startNs = System.nanoTime();
    JobSummary.Listing page = jobs.list(query);
    double ms = (System.nanoTime() - startNs) / 1e6;
    int expected = one.matches + (one.matches == JOBS ? running : 0);
    if (page.jobs().size() != PAGE || page.total() != expected) {
      throw new OperationFailedException(
          "%s gave %s of %s jobs, not %s of %s"
              .formatted(query, page.jobs().size(), page.total(), PAGE, expected));
    }
    return ms;
  }

  /** Every rank sends once a second, until the thread is interrupted. */
  private static Object keepRunning(Intake intake) throws InterruptedException {
    for (int sequence = 1; ; sequence++) {
      long dueNs = System.nanoTime() + TimeUnit.SECONDS.toNanos(1);
      send(intake, round(sequence));
      TimeUnit.NANOSECONDS.sleep(dueNs - System.nanoTime());
    }
  }

  private static Stream<Fragment> finishedJob(int number) {
    return ranks("solver" + number % NAMES + "@" + number, number, number % 10 == 0 ? 64 : 4, 0)
        .map(rank -> rank.last(true).build());
  }

  private static Stream<Fragment> round(int sequence) {
    return IntStream.range(0, RUNNING_JOBS)
        .boxed()
        .flatMap(number -> ranks("live@" + number, number, RUNNING_RANKS, sequence))
        .map(Fragment.Builder::build);
  }

  private static Stream<Fragment.Builder> ranks(String job, int number, int count, int sequence) {
    Shape.Builder builder = Shape.builder();
    builder.add(Shape.ROOT, "main");
    Shape shape = builder.build();
    Map<String, String> metadata = new HashMap<>();
    IntStream.range(0, 10)
        .forEach(entry -> metadata.put("entry" + entry, "value of job " + number));
    Map<String, String> parameters =
        Map.of(
            "size", "" + number * 7 % 1_000, "compiler", number % 2 == 0 ? "gcc-14" : "clang-18");
    long nowNs = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis());
    return IntStream.range(0, count)
        .mapToObj(
            rank ->
                Fragment.builder(job, "bench", sequence)
                    .rank(rank)
                    .rankCount(count)
                    .host("node" + rank / 4)
                    .span(nowNs - TimeUnit.MILLISECONDS.toNanos(1 + number % 997), nowNs)
                    .parameters(parameters)
                    .metadata(metadata)
                    .shape(shape)
                    .columns(MetricColumn.of(Metric.exclusive("time", "sec"), 0.001)));
  }

  private static void send(Intake intake, Stream<Fragment> fragments) throws InterruptedException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    fragments.map(FragmentCodec::encode).forEach(body::writeBytes);
    IntakeReport report = intake.deliver(body.toByteArray(), PATIENCE);
    if (report.pending() + report.rejected() > 0) {
      throw new OperationFailedException("the server did not merge the jobs: " + report);
    }
  }
}
