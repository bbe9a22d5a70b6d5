package io.rankgrove.server.pressure;

import io.rankgrove.server.pressure.OverloadedException.Shortage;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * A budget that requests share, such as bytes of the heap or places to run. They wait for it in the
 * order of their arrival, without a thread. Thread-safe.
 */
public final class Capacity {
  private static final Duration USUAL_PATIENCE = Duration.ofSeconds(5);

  private final Duration patience;
  private final Supplier<RuntimeException> refusal;
  private final Deque<Waiter> waiting = new ArrayDeque<>();
  private int free;

  private record Waiter(int size, CompletableFuture<Claim> granted) {}

  /** One that waits a little, and then answers 429 with the message. */
  public Capacity(int size, String whenBusy) {
    this(size, USUAL_PATIENCE, () -> new OverloadedException(Shortage.BUSY, whenBusy));
  }

  public Capacity(int size, Duration patience, Supplier<RuntimeException> refusal) {
    free = size;
    this.patience = patience;
    this.refusal = refusal;
  }

  public static Capacity ofIntake(int size) {
    return new Capacity(size, "the server is taking in all it can; send it again soon");
  }

  /** Does work that may block on a thread of its own, while it holds one place. */
  public <T> CompletableFuture<T> run(Callable<T> work) {
    return Futures.using(claim(1), place -> Futures.onWorker(work));
  }

  public synchronized CompletableFuture<Claim> claim(int size) {
    if (size == 0 || (waiting.isEmpty() && size <= free)) {
      free -= size;
      return CompletableFuture.completedFuture(new Claim(size));
    }
    Waiter waiter = new Waiter(size, new CompletableFuture<>());
    waiting.add(waiter);
    Futures.after(patience, () -> expire(waiter));
    return waiter.granted;
  }

  private void expire(Waiter waiter) {
    synchronized (this) {
      if (!waiting.remove(waiter)) {
        return;
      }
    }
    waiter.granted.completeExceptionally(refusal.get());
    release(0);
  }

  private void release(int size) {
    List<Waiter> served = new ArrayList<>();
    synchronized (this) {
      free += size;
      while (!waiting.isEmpty() && waiting.getFirst().size <= free) {
        free -= waiting.getFirst().size;
        served.add(waiting.removeFirst());
      }
    }
    served.forEach(waiter -> waiter.granted.complete(new Claim(waiter.size)));
  }

  /** One request's share. Its steps use it one at a time. */
  public final class Claim implements Futures.Resource {
    private int size;

    private Claim(int size) {
      this.size = size;
    }

    public void shrinkTo(int needed) {
      int freed = size - Math.min(size, needed);
      size -= freed;
      release(freed);
    }

    @Override
    public void close() {
      shrinkTo(0);
    }
  }
}
