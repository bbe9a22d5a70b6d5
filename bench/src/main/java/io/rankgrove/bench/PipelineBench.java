package io.rankgrove.bench;

import io.rankgrove.cli.internal.TemporaryDirectory;
import io.rankgrove.cli.internal.remote.ApiClient;
import io.rankgrove.cli.internal.remote.Reply;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.server.Service;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The merger and the broker under a large job, beside a consumer that only fetches its bytes. */
public final class PipelineBench implements BenchSection {
  /** Until then the compiler takes much of the CPU time. */
  private static final int WARM_UP_BATCHES = 6;

  private static final int MEASURED_BATCHES = 4;
  private static final int ROUNDS_PER_BATCH = 4;

  /** One pass is too short for the resolution of the CPU clock. */
  private static final int CONSUME_PASSES = 3;

  private static final int WARM_UP_QUERIES = 10;
  private static final int MEASURED_QUERIES = 11;

  @Override
  public String name() {
    return "pipeline";
  }

  @Override
  public List<Figure> run(Consumer<String> progress) throws IOException, InterruptedException {
    progress.accept("starting a broker and a merger");
    try (TemporaryDirectory data = TemporaryDirectory.create("rankgrove-bench");
        Service service = Service.startOnFreePorts(data.path())) {
      Workload workload = new Workload(WorkloadSpec.KIND);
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
    Cost merging = Cost.NONE;
    long records = 0;
    try (HeldBatch batch = new HeldBatch(KafkaSettings.of(service.bootstrap()))) {
      for (int number = 1 - WARM_UP_BATCHES; number <= MEASURED_BATCHES; number++) {
        progress.accept(number < 1 ? "warming up" : "batch " + number + " of " + MEASURED_BATCHES);
        long filled = batch.fill(workload, ROUNDS_PER_BATCH);
        int passes = number < 1 ? 1 : CONSUME_PASSES;
        Cost consumed =
            Cost.of(
                () -> IntStream.range(0, passes).forEach(pass -> batch.consume()), Duration.ZERO);
        Cost merged = batch.mergeOn(service.merger());
        if (number >= 1) {
          consuming = consuming.plus(consumed);
          merging = merging.plus(merged);
          records += filled;
        }
      }
    }
    double pipeline = merging.perCpuSecond(records);
    double baseline = consuming.perCpuSecond(records * CONSUME_PASSES);
    return List.of(
        new Figure("pipeline.records", "Merged while measuring", (double) records, "records"),
        new Figure(
            "pipeline.recordsPerSecond",
            "Merging, by the clock",
            merging.perSecond(records),
            "records/s"),
        new Figure("pipeline.recordsPerCpuSecond", "Merging", pipeline, "records/CPU-s"),
        new Figure("consumeOnly.recordsPerCpuSecond", "Only consuming", baseline, "records/CPU-s"),
        new Figure(
            "pipeline.shareOfConsumeOnly", "Merging over only consuming", pipeline / baseline, ""));
  }

  private static double ranksViewMs(Service service) throws IOException, InterruptedException {
    ApiClient api = new ApiClient(service.url());
    double[] timesMs = new double[MEASURED_QUERIES];
    for (int query = -WARM_UP_QUERIES; query < MEASURED_QUERIES; query++) {
      long startNs = System.nanoTime();
      viewAcrossRanks(api);
      timesMs[Math.max(0, query)] = (System.nanoTime() - startNs) / 1e6;
    }
    Arrays.sort(timesMs);
    return timesMs[MEASURED_QUERIES / 2];
  }

  static void viewAcrossRanks(ApiClient api) throws IOException, InterruptedException {
    try (Reply reply = api.get(ApiClient.jobPath(Workload.JOB) + "/ranks")) {
      reply.copyTo(OutputStream.nullOutputStream());
    }
  }
}
