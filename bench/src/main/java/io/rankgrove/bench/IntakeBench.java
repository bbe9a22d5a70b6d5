package io.rankgrove.bench;

import io.rankgrove.bench.part.BenchSection;
import io.rankgrove.bench.part.Figure;
import io.rankgrove.intake.Intake;
import io.rankgrove.intake.IntakeReport;
import io.rankgrove.intake.PatientIntake;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.remote.ApiClient;
import io.rankgrove.remote.JobsClient;
import io.rankgrove.schemas.FragmentCodec;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The whole trip of the pipeline's job: HTTP intake, the broker's append, and the merge. Each
 * fragment is a request, as a recorder's is. Only the server's process is charged.
 */
final class IntakeBench implements BenchSection {
  /** As many as Java keeps open to one server. */
  private static final int CONNECTIONS = 5;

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
    ExecutorService connections = Executors.newFixedThreadPool(CONNECTIONS);
    try (ServerProcess server = new ServerProcess(launcher)) {
      Workload workload = new Workload(WorkloadSpec.BASELINE);
      int warmUp = WARM_UP_ROUNDS * RANKS;
      int all = warmUp + MEASURED_ROUNDS * RANKS;
      AppliedTimes applied = new AppliedTimes(server.api(), POLL_INTERVAL, all);
      post(workload, WARM_UP_ROUNDS, server.api(), connections);
      applied.await(warmUp);
      progress.accept("measuring");
      long recordsBefore = workload.records();
      Cost cost =
          Cost.of(
              server.handle(),
              () -> {
                post(workload, MEASURED_ROUNDS, server.api(), connections);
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
    } finally {
      connections.shutdownNow();
    }
  }

  private static void post(Workload workload, int rounds, ApiClient api, ExecutorService threads)
      throws InterruptedException {
    for (int round = 0; round < rounds; round++) {
      List<Future<?>> requests = new ArrayList<>();
      workload.nextRound(fragment -> requests.add(threads.submit(request(fragment, api))));
      try {
        for (Future<?> request : requests) {
          request.get();
        }
      } catch (ExecutionException e) {
        throw new OperationFailedException("a request failed: " + e.getCause(), e);
      }
    }
  }

  /** The sender is faster than the merger, so it pauses when it is refused. */
  private static Callable<IntakeReport> request(Fragment fragment, ApiClient api) {
    Intake once =
        (body, patience) ->
            JobsClient.read(
                api.post("/api/v1/fragments", "application/octet-stream", body, patience),
                IntakeReport.class);
    Intake patient = new PatientIntake(once, warning -> {}, new CompletableFuture<>());
    return () -> patient.deliver(FragmentCodec.encode(fragment), Duration.ZERO);
  }
}
