package io.rankgrove.bench;

import io.rankgrove.intake.Intake;
import io.rankgrove.intake.IntakeReport;
import io.rankgrove.intake.PatientIntake;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.remote.ApiClient;
import io.rankgrove.remote.JobsClient;
import io.rankgrove.schemas.FragmentCodec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** Posts a request for each fragment, as recorders do, and as fast as the server lets it. */
final class HttpSender implements AutoCloseable {
  /** As many as Java keeps open to one server. */
  private static final int CONNECTIONS = 5;

  private final ExecutorService connections = Executors.newFixedThreadPool(CONNECTIONS);
  private final Intake once;

  HttpSender(ApiClient api) {
    once =
        (body, patience) ->
            JobsClient.read(
                api.post("/api/v1/fragments", "application/octet-stream", body, patience),
                IntakeReport.class);
  }

  void postRounds(Workload workload, int rounds) throws InterruptedException {
    for (int round = 0; round < rounds; round++) {
      post(workload::nextRound);
    }
  }

  /** Returns when the server has taken all the fragments that the source gives. */
  void post(Consumer<Consumer<Fragment>> source) throws InterruptedException {
    List<Future<?>> requests = new ArrayList<>();
    source.accept(fragment -> requests.add(connections.submit(() -> deliver(fragment))));
    try {
      for (Future<?> request : requests) {
        request.get();
      }
    } catch (ExecutionException e) {
      throw new OperationFailedException("a request failed: " + e.getCause(), e);
    }
  }

  @Override
  public void close() {
    connections.shutdownNow();
  }

  private IntakeReport deliver(Fragment fragment) throws InterruptedException {
    return new PatientIntake(once, warning -> {}, new CompletableFuture<>())
        .deliver(FragmentCodec.encode(fragment), Duration.ZERO);
  }
}
