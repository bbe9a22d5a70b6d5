package io.rankgrove.bench;

import io.rankgrove.bench.part.BenchSection;
import io.rankgrove.bench.part.Figure;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The whole trip of the pipeline's job: HTTP intake, the broker's append, and the merge. Each
 * fragment is a request, as a recorder's is. Only the server's process is charged.
 */
final class IntakeBench implements BenchSection {
  private static final int WARM_UP_ROUNDS = 16;
  private static final int MEASURED_ROUNDS = MergeCost.CHECKPOINT_ROUNDS;
  private static final int RANKS = WorkloadSpec.BASELINE.ranks();
  private static final Duration POLL_INTERVAL = Duration.ofMillis(200);

  private final @Nullable Path launcher;

  IntakeBench(@Nullable Path launcher) {
    this.launcher = launcher;
  }

  @Override
  public List<Figure> run(Consumer<String> progress) throws IOException, InterruptedException {
    progress.accept("starting a server and warming up");
    try (ServerProcess server = new ServerProcess(launcher);
        HttpSender sender = new HttpSender(server.api(), HttpSender.MOST_CONNECTIONS)) {
      Workload workload = new Workload(WorkloadSpec.BASELINE);
      int warmUp = WARM_UP_ROUNDS * RANKS;
      int all = warmUp + MEASURED_ROUNDS * RANKS;
      AppliedTimes applied = new AppliedTimes(server.api(), POLL_INTERVAL, all);
      sender.postRounds(workload, WARM_UP_ROUNDS);
      applied.await(warmUp);
      progress.accept("measuring");
      long recordsBefore = workload.records();
      Cost cost =
          Cost.of(
              server.handle(),
              () -> {
                sender.postRounds(workload, MEASURED_ROUNDS);
                applied.await(all);
              },
              HeldBatch.PUBLISHED_WITHIN);
      long records = workload.records() - recordsBefore;
      ServedTotals.check(server.api(), workload);
      return List.of(
          new Figure(
              "intake.recordsPerCpuSecond",
              "HTTP intake, append and merge",
              cost.perCpuSecond(records),
              "records/CPU-s"),
          new Figure(
              "intake.recordsPerSecond",
              "The same by the clock, beside the sender",
              cost.perSecond(records),
              "records/s"));
    }
  }
}
