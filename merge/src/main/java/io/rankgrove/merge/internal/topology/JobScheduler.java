package io.rankgrove.merge.internal.topology;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.jspecify.annotations.Nullable;

/**
 * Runs an action for each job when its time has come. It keeps a punctuation only while something
 * is due, because each one makes Kafka Streams commit a transaction, and an idle server should not.
 */
final class JobScheduler {
  /** The thread must get back to its records, however many jobs are due. */
  private static final long BUSY_MS = 200;

  private record Entry(long dueMs, String job) {}

  private final ProcessingContext context;
  private final Consumer<String> action;
  private final Map<String, Entry> byJob = new HashMap<>();
  private final NavigableSet<Entry> byTime =
      new TreeSet<>(Comparator.comparingLong(Entry::dueMs).thenComparing(Entry::job));
  private @Nullable Cancellable timer;
  private long timerMs = Long.MAX_VALUE;

  JobScheduler(ProcessingContext context, Consumer<String> action) {
    this.context = context;
    this.action = action;
  }

  /** Makes the job due at this time, unless it is due earlier. */
  void add(String job, long dueMs) {
    Entry known = byJob.get(job);
    if (known == null || dueMs < known.dueMs) {
      remove(job);
      Entry entry = new Entry(dueMs, job);
      byJob.put(job, entry);
      byTime.add(entry);
      wakeBy(dueMs);
    }
  }

  /** Makes the job due at this time, whenever it was due before. */
  void move(String job, long dueMs) {
    remove(job);
    add(job, dueMs);
  }

  void remove(String job) {
    Entry entry = byJob.remove(job);
    if (entry != null) {
      byTime.remove(entry);
    }
  }

  private void wakeBy(long dueMs) {
    if (dueMs < timerMs) {
      stopTimer();
      timerMs = dueMs;
      Duration delay = Duration.ofMillis(Math.max(1, dueMs - context.currentSystemTimeMs()));
      timer = context.schedule(delay, PunctuationType.WALL_CLOCK_TIME, this::runDue);
    }
  }

  private void runDue(long nowMs) {
    stopTimer();
    long startNs = System.nanoTime();
    while (!byTime.isEmpty()
        && byTime.first().dueMs <= nowMs
        && TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNs) < BUSY_MS) {
      String job = byTime.first().job;
      remove(job);
      action.accept(job);
    }
    if (!byTime.isEmpty()) {
      wakeBy(byTime.first().dueMs);
    }
  }

  void stopTimer() {
    if (timer != null) {
      timer.cancel();
    }
    timerMs = Long.MAX_VALUE;
  }
}
