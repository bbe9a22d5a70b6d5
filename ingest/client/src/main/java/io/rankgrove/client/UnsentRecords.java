package io.rankgrove.client;

import io.rankgrove.client.internal.jvm.Daemons;
import io.rankgrove.client.internal.jvm.RecorderLog;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.model.time.TimeRanges;
import java.util.BitSet;
import java.util.Iterator;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Records that a sink has not yet stored. A failed one is sent again as it was, so the merge counts
 * it once however much of it had arrived. One thread delivers; any may add and ask.
 */
final class UnsentRecords {
  private static final long RETRY_MS = 100;

  private final FragmentSink sink;
  private final Queue<Delivery> deliveries = new ConcurrentLinkedQueue<>();
  private boolean failing;

  private static final class Delivery {
    final int thread;
    final Function<FragmentSink, CompletableFuture<Void>> sending;
    @Nullable CompletableFuture<Void> attempt;

    Delivery(int thread, Function<FragmentSink, CompletableFuture<Void>> sending) {
      this.thread = thread;
      this.sending = sending;
    }
  }

  UnsentRecords(FragmentSink sink) {
    this.sink = sink;
  }

  void add(Fragment fragment) {
    deliveries.add(new Delivery(fragment.thread(), to -> to.send(fragment)));
  }

  void add(TimeRanges ranges) {
    deliveries.add(new Delivery(ranges.thread(), to -> to.send(ranges)));
  }

  /** The same records, to be sent elsewhere. */
  UnsentRecords copyFor(FragmentSink other) {
    UnsentRecords copy = new UnsentRecords(other);
    deliveries.forEach(it -> copy.deliveries.add(new Delivery(it.thread, it.sending)));
    return copy;
  }

  /** The numbers of the threads that have a record here. */
  BitSet waitingThreads() {
    BitSet threads = new BitSet();
    deliveries.forEach(delivery -> threads.set(delivery.thread));
    return threads;
  }

  /** Drops what has been stored since the last call, and readies what has failed to go again. */
  void settle() throws InterruptedException {
    for (Iterator<Delivery> all = deliveries.iterator(); all.hasNext(); ) {
      Delivery delivery = all.next();
      if (delivery.attempt != null && delivery.attempt.isDone()) {
        if (needsRetry(delivery.attempt)) {
          delivery.attempt = null;
        } else {
          all.remove();
        }
      }
    }
  }

  /** Hands the sink whatever is not under way. Blocks if the sink does. */
  void send() throws InterruptedException {
    for (Delivery delivery : deliveries) {
      if (delivery.attempt == null) {
        try {
          delivery.attempt = delivery.sending.apply(sink);
        } catch (RuntimeException e) {
          delivery.attempt = CompletableFuture.failedFuture(e);
        }
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
      }
    }
  }

  /** Sends until everything is stored. */
  void drain() throws InterruptedException {
    for (settle(); !deliveries.isEmpty(); settle()) {
      send();
      try {
        CompletableFuture.allOf(
                deliveries.stream().map(d -> d.attempt).toArray(CompletableFuture<?>[]::new))
            .get();
      } catch (ExecutionException e) {
        Thread.sleep(RETRY_MS);
      }
    }
  }

  /** A thread that ends when everything is stored, or when it is interrupted. */
  Thread drainInBackground() {
    return Daemons.start(
        () -> {
          try {
            drain();
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          }
        },
        "rankgrove-ending");
  }

  private boolean needsRetry(CompletableFuture<Void> attempt) throws InterruptedException {
    try {
      attempt.get();
      failing = false;
      return false;
    } catch (ExecutionException | CancellationException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      if (cause instanceof InvalidFragmentException) {
        RecorderLog.warn("Rankgrove dropped a fragment: " + cause.getMessage());
        return false;
      }
      if (!failing) {
        failing = true;
        RecorderLog.warn(
            "Rankgrove cannot send, so it keeps the data and tries again: " + cause.getMessage());
      }
      return true;
    }
  }
}
