package io.rankgrove.server.routes;

import io.javalin.http.TooManyRequestsResponse;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Something of which the intake has only so much, such as bytes on the heap. Thread-safe. */
final class Capacity {
  private static final int WAIT_SECONDS = 5;

  private final Semaphore free;

  Capacity(int size) {
    free = new Semaphore(size, true);
  }

  /** Waits a little for its turn, and then answers 429. */
  Claim claim(int size) throws InterruptedException {
    if (!free.tryAcquire(size, WAIT_SECONDS, TimeUnit.SECONDS)) {
      throw new TooManyRequestsResponse(
          "the server is taking in all it can; nothing was stored, so send it again soon");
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
      free.release(size - needed);
      size = needed;
    }

    @Override
    public void close() {
      shrinkTo(0);
    }
  }
}
