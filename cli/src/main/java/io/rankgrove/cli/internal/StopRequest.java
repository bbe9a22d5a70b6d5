package io.rankgrove.cli.internal;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Hears SIGTERM and Ctrl-C, and keeps the process alive until it is closed, so that the thread that
 * started something is also the one that stops it.
 */
public final class StopRequest implements AutoCloseable {
  private static final Duration GRACE = Duration.ofSeconds(45);

  private final CompletableFuture<Void> made = new CompletableFuture<>();
  private final CountDownLatch closed = new CountDownLatch(1);

  private StopRequest() {}

  public static StopRequest listen() {
    StopRequest request = new StopRequest();
    Runtime.getRuntime().addShutdownHook(new Thread(request::holdExit, "rankgrove-stop"));
    return request;
  }

  /** Done once the process has been told to stop. */
  public CompletableFuture<Void> made() {
    return made;
  }

  @Override
  public void close() {
    closed.countDown();
  }

  private void holdExit() {
    made.complete(null);
    try {
      closed.await(GRACE.toSeconds(), TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
