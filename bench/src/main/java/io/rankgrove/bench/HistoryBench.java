package io.rankgrove.bench;

import io.rankgrove.cli.internal.TemporaryDirectory;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.read.JobHistory;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.server.MergePolicy;
import io.rankgrove.server.Service;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** What history costs the merge: the pipeline's workload, in turn on a service with and without. */
public final class HistoryBench implements BenchSection {
  private static final int WARM_UP_BATCHES = 2;
  private static final int MEASURED_BATCHES = 4;
  private static final int ROUNDS_PER_BATCH = 3;

  /** Shares of a delta are rounded. */
  private static final double TOLERANCE = 1e-12;

  @Override
  public String name() {
    return "history";
  }

  @Override
  public List<Figure> run(Consumer<String> progress) throws IOException, InterruptedException {
    progress.accept("starting two brokers and mergers");
    try (TemporaryDirectory data = TemporaryDirectory.create("rankgrove-bench");
        Service with = Service.startOnFreePorts(data.path().resolve("with"));
        Service without =
            Service.startOnFreePorts(
                data.path().resolve("without"), MergePolicy.DEFAULT.withoutHistory());
        Side keeping = new Side(with);
        Side dropping = new Side(without)) {
      for (int number = 1 - WARM_UP_BATCHES; number <= MEASURED_BATCHES; number++) {
        progress.accept(number < 1 ? "warming up" : "batch " + number + " of " + MEASURED_BATCHES);
        for (Side side :
            number % 2 == 0 ? List.of(keeping, dropping) : List.of(dropping, keeping)) {
          side.mergeBatch(number >= 1);
        }
      }
      progress.accept("adding up the windows");
      keeping.workload.check(
          job -> new JobHistory(with.merger().job(job), Stretch.WHOLE), TOLERANCE);
      return List.of(
          new Figure(
              "history.recordsPerCpuSecond",
              "Merging with history",
              keeping.rate(),
              "records/CPU-s"),
          new Figure(
              "history.recordsPerCpuSecondWithout",
              "Merging without history",
              dropping.rate(),
              "records/CPU-s"),
          new Figure(
              "history.extraCpuPercent",
              "Extra CPU time for history",
              100 * (dropping.rate() / keeping.rate() - 1),
              "%"));
    }
  }

  private static final class Side implements AutoCloseable {
    final Workload workload = new Workload(WorkloadSpec.KIND);
    private final Service service;
    private final HeldBatch batch;
    private Cost cost = Cost.NONE;
    private long records;

    Side(Service service) {
      this.service = service;
      batch = new HeldBatch(KafkaSettings.of(service.bootstrap()));
    }

    void mergeBatch(boolean measured) throws InterruptedException {
      long filled = batch.fill(workload, ROUNDS_PER_BATCH);
      Cost merged = batch.mergeOn(service.merger());
      if (measured) {
        cost = cost.plus(merged);
        records += filled;
      }
    }

    double rate() {
      return cost.perCpuSecond(records);
    }

    @Override
    public void close() {
      batch.close();
    }
  }
}
