package io.rankgrove.bench;

import io.rankgrove.bench.part.BenchSection;
import io.rankgrove.bench.part.Figure;
import io.rankgrove.cli.internal.TemporaryDirectory;
import io.rankgrove.model.frame.Aggregate;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobHistory;
import io.rankgrove.model.internal.read.JobStretch;
import io.rankgrove.model.internal.read.RankLoads;
import io.rankgrove.model.ranks.AcrossRanks;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.server.MergePolicy;
import io.rankgrove.server.Service;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** The CPU cost of history: the pipeline's workload, alternately with history on and off. */
final class HistoryBench implements BenchSection {
  private static final int WARM_UP_BATCHES = 2;
  private static final int MEASURED_BATCHES = 4;
  private static final int ROUNDS_PER_BATCH = MergeCost.CHECKPOINT_ROUNDS;

  private static final int QUERIES = 9;
  private static final Stretch RECENT = Stretch.last(Duration.ofMinutes(1));

  /** Shares of a delta are rounded. */
  private static final double TOLERANCE = 1e-12;

  @Override
  public List<Figure> run(Consumer<String> progress) throws IOException, InterruptedException {
    progress.accept("starting two brokers and mergers");
    try (TemporaryDirectory data = TemporaryDirectory.create("rankgrove-bench");
        Service with = Service.startOnFreePorts(data.path().resolve("with"));
        Service without =
            Service.startOnFreePorts(
                data.path().resolve("without"), MergePolicy.DEFAULT.withoutHistory());
        Side withHistory = new Side(with);
        Side withoutHistory = new Side(without)) {
      for (int number = 1 - WARM_UP_BATCHES; number <= MEASURED_BATCHES; number++) {
        progress.accept(number < 1 ? "warming up" : "batch " + number + " of " + MEASURED_BATCHES);
        for (Side side :
            number % 2 == 0
                ? List.of(withHistory, withoutHistory)
                : List.of(withoutHistory, withHistory)) {
          side.mergeBatch(number >= 1);
        }
      }
      progress.accept("adding up the windows");
      withHistory.workload.check(
          job -> new JobHistory(with.merger().job(job), Stretch.WHOLE), TOLERANCE);
      JobData job = with.merger().job(Workload.JOB);
      withHistory.workload.checkFirstMetric(new JobStretch(job, Stretch.WHOLE), TOLERANCE);
      double on = withHistory.rate();
      double off = withoutHistory.rate();
      String unit = "records/CPU-s";
      return List.of(
          new Figure("history.recordsPerCpuSecond", "Merging with history", on, unit),
          new Figure("history.recordsPerCpuSecondWithout", "Merging without history", off, unit),
          new Figure(
              "history.extraCpuPercent", "Extra CPU time for history", 100 * (off / on - 1), "%"),
          new Figure(
              "history.loadsMs",
              "Reading each rank's work and waiting",
              medianMs(() -> RankLoads.of(job, RECENT)),
              "ms"),
          new Figure(
              "history.ranksViewMs",
              "The view across ranks of a stretch",
              medianMs(() -> new AcrossRanks().report(new JobStretch(job, RECENT))),
              "ms"));
    }
  }

  private static double medianMs(Runnable query) {
    double[] timesMs = new double[QUERIES];
    for (int i = 0; i < QUERIES; i++) {
      long startNs = System.nanoTime();
      query.run();
      timesMs[i] = (System.nanoTime() - startNs) / 1e6;
    }
    return Aggregate.MEDIAN.apply(timesMs);
  }

  private static final class Side implements AutoCloseable {
    final Workload workload = new Workload(WorkloadSpec.BASELINE);
    private final Service service;
    private final HeldBatch batch;
    private MergeCost cost = MergeCost.NONE;

    Side(Service service) {
      this.service = service;
      batch = new HeldBatch(KafkaSettings.of(service.bootstrap()));
    }

    void mergeBatch(boolean measured) throws InterruptedException {
      batch.fill(workload, ROUNDS_PER_BATCH);
      // As in the pipeline's benchmark, since a first reading from the page cache is erratic.
      batch.consume();
      MergeCost merged = batch.mergeOn(service.merger());
      if (measured) {
        cost = cost.plus(merged);
      }
    }

    double rate() {
      return cost.recordsPerCpuSecond();
    }

    @Override
    public void close() {
      batch.close();
    }
  }
}
