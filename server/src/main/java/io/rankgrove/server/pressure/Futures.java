package io.rankgrove.server.pressure;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Steps of requests, between which a request holds no thread. */
public final class Futures {
  /** Apart from the HTTP server's threads. Work that blocks here is bounded by a capacity. */
  private static final Executor WORKERS =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "rankgrove-worker");
            thread.setDaemon(true);
            return thread;
          });

  /** What a request holds for some of its steps. */
  public interface Resource extends AutoCloseable {
    @Override
    void close();
  }

  private Futures() {}

  /** Uses a resource once it is there, and closes it when that use has ended in any way. */
  public static <R extends Resource, T> CompletableFuture<T> using(
      CompletableFuture<R> resource, Function<R, CompletableFuture<T>> use) {
    return resource.thenCompose(
        held ->
            CompletableFuture.completedFuture(held)
                .thenCompose(use)
                .whenComplete((result, failure) -> held.close()));
  }

  /** The caller holds a place of some {@link Capacity}. */
  public static <T> CompletableFuture<T> onWorker(Callable<T> work) {
    CompletableFuture<T> result = new CompletableFuture<>();
    WORKERS.execute(
        () -> {
          try {
            result.complete(work.call());
          } catch (Exception | Error e) {
            result.completeExceptionally(e);
          }
        });
    return result;
  }

  public static void after(Duration delay, Runnable action) {
    CompletableFuture.delayedExecutor(delay.toNanos(), TimeUnit.NANOSECONDS, WORKERS)
        .execute(action);
  }
}
