package io.rankgrove.client;

import io.rankgrove.client.internal.jvm.Daemons;
import io.rankgrove.client.internal.jvm.ExitStatus;
import io.rankgrove.client.internal.jvm.JvmEnding;
import io.rankgrove.client.internal.jvm.RecorderLog;
import io.rankgrove.model.Fragment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Ends a recorder's rank: stores the rest of its data, and says that it has finished or how it has
 * failed. An exception closes the recorder on its way out of {@code main}, before anyone can know
 * that it is uncaught, so this outlives the closing. Thread-safe.
 */
final class RankEnding {
  /** How long the last fragment waits, so that a job that is failing is never seen as complete. */
  private static final Duration HOLD_LAST_FOR = Duration.ofSeconds(1);

  /** A JVM that lives on for longer after the closing has turned to other work. */
  private static final Duration WATCH_FOR = Duration.ofMinutes(1);

  private static final Duration SPARE_TIMEOUT = Duration.ofSeconds(2);

  /** Above that of any delta. */
  private static final long FAILURE_SEQUENCE = 1L << 52;

  private final Fragment template;
  private final Duration timeout;
  private final Thread exitHook = new Thread(this::closeAtExit, "rankgrove-recorder-exit");
  private final Consumer<String> onUncaught = this::fail;
  private FragmentSink sink;
  private boolean ownsSink;
  private @Nullable Flusher flusher;
  private @Nullable Fragment heldLast;
  private boolean failed;
  private boolean gaveUp;
  private boolean concluded;

  RankEnding(
      Flusher flusher, Fragment template, FragmentSink sink, boolean ownsSink, Duration timeout) {
    this.flusher = flusher;
    this.template = template;
    this.sink = sink;
    this.ownsSink = ownsSink;
    this.timeout = timeout;
  }

  void watch() {
    JvmEnding.watch(onUncaught);
    changeExitHook(Runtime.getRuntime()::addShutdownHook);
  }

  /** The caller may close a sink of its own next, so the last fragment cannot wait for that one. */
  synchronized void close() {
    boolean exiting = ExitStatus.hasBegun();
    if (exiting) {
      // A signal that comes when the work is done has cut nothing short.
      JvmEnding.failure()
          .or(() -> flusher == null ? Optional.empty() : JvmEnding.signal())
          .ifPresent(this::fail);
    }
    Flusher open = flusher;
    if (open == null) {
      return;
    }
    long deadlineNs = deadlineAfter(timeout);
    flusher = null;
    heldLast = open.finish();
    awaitStored(open.thread, open.outbox, deadlineNs);
    if (ownsSink && !exiting) {
      after(HOLD_LAST_FOR, () -> conclude(deadlineAfter(timeout)));
    } else {
      conclude(ownsSink ? deadlineAfter(timeout) : deadlineNs);
    }
    after(WATCH_FOR, this::unwatch);
  }

  /**
   * Leaves the rest of the process to another recorder.
   *
   * @param continued whether that goes on with the same source, which must then not end
   * @return whether anything has been sent
   */
  synchronized boolean handOver(boolean continued) {
    unwatch();
    Flusher open = flusher;
    flusher = null;
    boolean sent = open == null || continued || !open.discardIfSilent();
    long deadlineNs = deadlineAfter(timeout);
    if (open != null && sent) {
      Fragment last = open.finish();
      heldLast = continued ? null : last;
      awaitStored(open.thread, open.outbox, deadlineNs);
    }
    conclude(deadlineNs);
    return sent;
  }

  private void closeAtExit() {
    close();
    conclude(deadlineAfter(timeout));
  }

  /** The last fragment goes after all others are stored: a complete job lacks nothing. */
  private synchronized void conclude(long deadlineNs) {
    if (!concluded) {
      concluded = true;
      if (heldLast != null && !failed) {
        deliver(heldLast, deadlineNs);
      }
      if (ownsSink) {
        sink.close();
      }
    }
  }

  private synchronized void fail(String failure) {
    if (failed) {
      return;
    }
    failed = true;
    Fragment report =
        template.toBuilder()
            .sequence(FAILURE_SEQUENCE)
            .parameters(Map.of())
            .metadata(Map.of(Fragment.FAILURE, failure))
            .build();
    if (flusher != null) {
      flusher.outbox.add(report);
    } else if (!concluded) {
      deliver(report, deadlineAfter(timeout));
    } else {
      deliverLate(report);
    }
  }

  /** The sink may be closed by now. One of the caller's own making cannot be opened again. */
  private void deliverLate(Fragment report) {
    if (sink instanceof BatchingSink batching && !batching.isClosed()) {
      deliver(report, deadlineAfter(timeout));
      return;
    }
    if (sink instanceof BatchingSink batching) {
      sink = batching.another();
    } else if (sink instanceof Publisher publisher) {
      sink = publisher.another();
    } else {
      return;
    }
    deliver(report, deadlineAfter(timeout));
    if (!gaveUp) {
      sink.close();
    }
  }

  private void deliver(Fragment fragment, long deadlineNs) {
    if (!gaveUp) {
      UnsentRecords records = new UnsentRecords(sink);
      records.add(fragment);
      awaitStored(records.drainInBackground(), records, deadlineNs);
    }
  }

  private void awaitStored(Thread sender, UnsentRecords records, long deadlineNs) {
    if (endsBy(sender, deadlineNs)) {
      return;
    }
    String problem =
        "Rankgrove gave up sending the end of job '%s', rank %d, after %d ms; "
            .formatted(template.job(), template.rank(), timeout.toMillis());
    // What a sink of the caller's own making takes may not be meant for a server.
    boolean isForServer = sink instanceof BatchingSink || sink instanceof Publisher;
    Path spare = isForServer ? moveToSpareSpool(records) : null;
    gaveUp = spare == null;
    RecorderLog.warn(
        problem
            + (spare == null
                ? "check the server"
                : "send it with: rankgrove watch --once " + spare));
  }

  /** Returns the directory, or null if that cannot be written either. */
  private @Nullable Path moveToSpareSpool(UnsentRecords records) {
    try {
      Path directory = Files.createTempDirectory("rankgrove-spool-");
      if (ownsSink) {
        Daemons.start(sink::close, "rankgrove-ending");
      }
      sink = FragmentSink.spool(directory);
      ownsSink = true;
      Thread sender = records.copyFor(sink).drainInBackground();
      return endsBy(sender, deadlineAfter(SPARE_TIMEOUT)) ? directory : null;
    } catch (IOException e) {
      return null;
    }
  }

  /** Interrupts a thread that does not. A job that is being cancelled still wants its profile. */
  private static boolean endsBy(Thread thread, long deadlineNs) {
    boolean interrupted = Thread.interrupted();
    try {
      TimeUnit.NANOSECONDS.timedJoin(thread, deadlineNs - System.nanoTime());
    } catch (InterruptedException e) {
      interrupted = true;
    }
    boolean ended = !thread.isAlive();
    thread.interrupt();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return ended;
  }

  private void unwatch() {
    JvmEnding.unwatch(onUncaught);
    changeExitHook(Runtime.getRuntime()::removeShutdownHook);
  }

  private void changeExitHook(Consumer<Thread> change) {
    try {
      change.accept(exitHook);
    } catch (IllegalStateException exiting) {
      // The JVM is already running its hooks.
    }
  }

  private static long deadlineAfter(Duration wait) {
    return System.nanoTime() + TimeUnit.NANOSECONDS.convert(wait);
  }

  private static void after(Duration delay, Runnable action) {
    CompletableFuture.delayedExecutor(
            delay.toMillis(),
            TimeUnit.MILLISECONDS,
            task -> Daemons.start(task, "rankgrove-ending"))
        .execute(action);
  }
}
