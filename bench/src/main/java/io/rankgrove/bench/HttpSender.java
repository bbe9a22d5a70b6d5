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
  /** Java keeps this many connections open to one server, once {@link #keepConnections} has run. */
  static final int MOST_CONNECTIONS = 32;

  private final ExecutorService connections;
  private final Intake once;

  HttpSender(ApiClient api, int connections) {
    this.connections = Executors.newFixedThreadPool(connections);
    once =
        (body, patience) ->
            JobsClient.read(
                api.post("/api/v1/fragments", "application/octet-stream", body, patience),
                IntakeReport.class);
  }

  /** Must come before the process's first request. */
  static void keepConnections() {
    System.setProperty("http.maxConnections", String.valueOf(MOST_CONNECTIONS));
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
