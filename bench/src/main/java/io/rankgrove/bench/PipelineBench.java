package io.rankgrove.bench;

import io.rankgrove.bench.part.BenchSection;
import io.rankgrove.bench.part.Figure;
import io.rankgrove.cli.internal.TemporaryDirectory;
import io.rankgrove.merge.internal.Merger;
import io.rankgrove.model.frame.Aggregate;
import io.rankgrove.remote.ApiClient;
import io.rankgrove.remote.Reply;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.server.Service;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The merger and the broker under a large job, beside a consumer that only fetches its bytes. */
final class PipelineBench implements BenchSection {
  /** During these batches the JIT compiler takes much of the CPU time. */
  private static final int WARM_UP_BATCHES = 6;

  private static final int WARM_UP_ROUNDS_PER_BATCH = 8;
  private static final int MEASURED_BATCHES = 2;

  /** One pass is too short for the resolution of the CPU clock. */
  private static final int CONSUME_PASSES = 3;

  private static final int WARM_UP_QUERIES = 10;
  private static final int MEASURED_QUERIES = 11;

  @Override
  public List<Figure> run(Consumer<String> progress) throws IOException, InterruptedException {
    progress.accept("starting a broker and a merger");
    try (TemporaryDirectory data = TemporaryDirectory.create("rankgrove-bench");
        Service service = Service.startOnFreePorts(data.path())) {
      Workload workload = new Workload(WorkloadSpec.BASELINE);
      List<Figure> figures = new ArrayList<>(throughput(service, workload, progress));
      progress.accept("checking the totals");
      workload.check(service.merger()::job, 0);
      progress.accept("asking for the view across ranks");
      figures.add(
          new Figure(
              "pipeline.ranksViewMs", "View across ranks over HTTP", ranksViewMs(service), "ms"));
      figures.addAll(
          Processes.peakResident(
              ProcessHandle.current(), "pipeline.peakResidentMb", "Peak resident memory"));
      return figures;
    }
  }

  private static List<Figure> throughput(
      Service service, Workload workload, Consumer<String> progress) throws InterruptedException {
    Cost consuming = Cost.NONE;
    MergeCost merging = MergeCost.NONE;
    try (HeldBatch batch = new HeldBatch(KafkaSettings.of(service.bootstrap()))) {
      progress.accept("warming up");
      for (int number = 1; number <= WARM_UP_BATCHES; number++) {
        batch.fill(workload, WARM_UP_ROUNDS_PER_BATCH);
        batch.consume();
        batch.mergeOn(service.merger());
      }
      for (int number = 1; number <= MEASURED_BATCHES; number++) {
        progress.accept("batch " + number + " of " + MEASURED_BATCHES);
        batch.fill(workload, MergeCost.CHECKPOINT_ROUNDS);
        consuming = consuming.plus(consumeAlone(batch, service.merger()));
        merging = merging.plus(batch.mergeOn(service.merger()));
      }
    }
    long records = merging.records();
    double pipeline = merging.recordsPerCpuSecond();
    double baseline = consuming.perCpuSecond(records * CONSUME_PASSES);
    return List.of(
        new Figure("pipeline.records", "Merged while measuring", (double) records, "records"),
        new Figure(
            "pipeline.recordsPerSecond",
            "Merging, by the clock",
            merging.cost().perSecond(records),
            "records/s"),
        new Figure("pipeline.recordsPerCpuSecond", "Merging", pipeline, "records/CPU-s"),
        merging.checkpointShare("pipeline"),
        new Figure("consumeOnly.recordsPerCpuSecond", "Only consuming", baseline, "records/CPU-s"),
        new Figure(
            "pipeline.shareOfConsumeOnly", "Merging over only consuming", pipeline / baseline, ""));
  }

  /** Measures again if the merger wrote out idle sums meanwhile, which would flatter its share. */
  private static Cost consumeAlone(HeldBatch batch, Merger merger) throws InterruptedException {
    while (true) {
      long checkpoints = merger.checkpoints();
      Cost cost =
          Cost.of(
              () -> IntStream.range(0, CONSUME_PASSES).forEach(pass -> batch.consume()),
              Duration.ZERO);
      if (merger.checkpoints() == checkpoints) {
        return cost;
      }
    }
  }

  private static double ranksViewMs(Service service) throws IOException, InterruptedException {
    ApiClient api = new ApiClient(service.url());
    double[] timesMs = new double[MEASURED_QUERIES];
    for (int query = -WARM_UP_QUERIES; query < MEASURED_QUERIES; query++) {
      timesMs[Math.max(0, query)] = timeViewAcrossRanksMs(api);
    }
    return Aggregate.MEDIAN.apply(timesMs);
  }

  static double timeViewAcrossRanksMs(ApiClient api) throws IOException, InterruptedException {
    long startNs = System.nanoTime();
    try (Reply reply = api.get(ApiClient.jobPath(Workload.JOB) + "/ranks")) {
      reply.copyTo(OutputStream.nullOutputStream());
    }
    return (System.nanoTime() - startNs) / 1e6;
  }
}
