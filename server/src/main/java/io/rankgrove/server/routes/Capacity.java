package io.rankgrove.server.routes;

import io.javalin.http.HttpResponseException;
import io.javalin.http.TooManyRequestsResponse;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A budget that requests share, such as bytes of the heap. Thread-safe. */
final class Capacity {
  private final Semaphore free;
  private final Duration patience;
  private final Supplier<HttpResponseException> refusal;

  Capacity(int size, Duration patience, Supplier<HttpResponseException> refusal) {
    free = new Semaphore(size, true);
    this.patience = patience;
    this.refusal = refusal;
  }

  /** One that waits a little, and then answers 429. */
  static Capacity ofIntake(int size) {
    return new Capacity(
        size,
        Duration.ofSeconds(5),
        () ->
            new TooManyRequestsResponse(
                "the server is taking in all it can; nothing was stored, so send it again soon"));
  }

  Claim claim(int size) throws InterruptedException {
    if (!free.tryAcquire(size, patience.toMillis(), TimeUnit.MILLISECONDS)) {
      throw refusal.get();
    }
    return new Claim(size);
  }

  /** One request's share. */
  final class Claim implements AutoCloseable {
    private int size;

    private Claim(int size) {
      this.size = size;
    }

    void shrinkTo(int needed) {
      int kept = Math.min(size, needed);
      free.release(size - kept);
      size = kept;
    }

    @Override
    public void close() {
      shrinkTo(0);
    }
  }
}
