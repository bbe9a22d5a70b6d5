package io.rankgrove.server.routes;

import io.rankgrove.server.pressure.Capacity;
import io.rankgrove.server.pressure.Futures;
import io.rankgrove.views.option.Durations;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/** Bounds how many queries run at once, and for how long. Thread-safe. */
public final class QueryGate {
  private static final ScheduledThreadPoolExecutor ALARMS = alarms();

  private final Capacity places;
  private final Duration timeout;

  /** A query ran out of time, and would do so again. */
  public static final class TimedOut extends RuntimeException {
    private TimedOut(Duration timeout, Throwable cause) {
      super(
          "the query was stopped after %s s; ask for less, or start the server with a longer --query-timeout"
              .formatted(Durations.inSeconds(timeout)),
          cause);
    }
  }

  public QueryGate(int maxQueries, Duration timeout) {
    places =
        new Capacity(
            maxQueries,
            "the server is running its limit of %s queries; ask again soon, or raise --max-queries"
                .formatted(maxQueries));
    this.timeout = timeout;
  }

  public <T> CompletableFuture<T> run(Callable<T> query) {
    return places.run(() -> inTime(query));
  }

  /** Runs a query once it has a place, and then its share of the memory too. */
  <T> CompletableFuture<T> run(
      Supplier<CompletableFuture<Capacity.Claim>> memory,
      Function<Capacity.Claim, Callable<T>> query) {
    return Futures.using(
        places.claim(1),
        place ->
            Futures.using(
                memory.get(), claim -> Futures.onWorker(() -> inTime(query.apply(claim)))));
  }

  private <T> T inTime(Callable<T> query) throws Exception {
    Deadline deadline = new Deadline(timeout);
    try {
      return query.call();
    } catch (Exception e) {
      throw deadline.disarm() ? new TimedOut(timeout, e) : e;
    } finally {
      deadline.disarm();
    }
  }

  private static ScheduledThreadPoolExecutor alarms() {
    ScheduledThreadPoolExecutor alarms =
        new ScheduledThreadPoolExecutor(
            1,
            work -> {
              Thread thread = new Thread(work, "rankgrove-query-timeout");
              thread.setDaemon(true);
              return thread;
            });
    alarms.setRemoveOnCancelPolicy(true);
    return alarms;
  }

  /** Interrupts the thread that made it, but never after that thread has disarmed it. */
  private static final class Deadline {
    private final Thread worker = Thread.currentThread();
    private final Future<?> alarm;
    private boolean disarmed;
    private boolean passed;

    Deadline(Duration timeout) {
      alarm = ALARMS.schedule(this::pass, timeout.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Returns whether it had passed. */
    synchronized boolean disarm() {
      disarmed = true;
      alarm.cancel(false);
      if (passed) {
        Thread.interrupted();
      }
      return passed;
    }

    private synchronized void pass() {
      if (!disarmed) {
        passed = true;
        worker.interrupt();
      }
    }
  }
}
