package io.rankgrove.merge.internal.active;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the jobs of one partition on the heap while they are in use and the memory lasts. The
 * caller holds the partition's lock, unless a method takes it.
 */
final class ActiveJobs {
  private static final long IDLE_AFTER_MS = 120_000;

  /** The same while memory is short. */
  private static final long SPARE_AFTER_MS = 3_000;

  /** Enough to close a job of a few threads for each that is opened. */
  private static final int STEPS_PER_NEW_JOB = 8;

  private final PartitionState partition;
  private final MergeMemory memory;
  private final LongSupplier clockMs;
  private final PartitionLock lock;
  private final Set<String> replaying;

  /** The one that has been unused longest comes first. */
  private final Map<String, ActiveJob> jobs = new LinkedHashMap<>();

  /** Takes the names of the jobs that have records yet to be replayed, which it does not copy. */
  ActiveJobs(
      PartitionState partition, PartitionLock lock, LongSupplier clockMs, Set<String> replaying) {
    this.lock = lock;
    this.partition = partition;
    this.clockMs = clockMs;
    this.replaying = replaying;
    memory = partition.settings.memory();
  }

  @Nullable ActiveJob find(String name) {
    return jobs.get(name);
  }

  /** Takes the lock for anything that may change the job. */
  <T> T change(String name, Function<ActiveJob, T> action) {
    return inspect(
        name,
        job -> {
          try {
            return action.apply(job);
          } finally {
            job.touched();
          }
        });
  }

  void update(String name, Consumer<ActiveJob> action) {
    change(
        name,
        job -> {
          action.accept(job);
          return job;
        });
  }

  /** The same for what leaves the job's answers as they are. */
  <T> T inspect(String name, Function<ActiveJob, T> action) {
    return lock.write(() -> action.apply(use(name)));
  }

  private ActiveJob use(String name) {
    ActiveJob job = jobs.remove(name);
    if (job == null) {
      // A flood of small jobs must not wait for the next tidying.
      for (int step = 0; step < STEPS_PER_NEW_JOB && mustGiveWay(); step++) {
        closeByOneStep(eldest());
      }
      job = new ActiveJob(name, partition);
    }
    jobs.put(name, job);
    job.usedMs = clockMs.getAsLong();
    return job;
  }

  /**
   * Frees a little of what is unused or past the budget. Returns false if there is no such thing.
   */
  boolean tidyByOneStep() {
    if (jobs.isEmpty()) {
      return false;
    }
    boolean isShort = !memory.admitsSums(0) || !memory.hasRoomForOutlines(0);
    if (idleMs(eldest()) >= (isShort ? SPARE_AFTER_MS : IDLE_AFTER_MS)) {
      closeByOneStep(eldest());
      return true;
    }
    return memory.isExceeded() && jobs.values().stream().anyMatch(job -> job.layers.spillOne());
  }

  /** Writes nothing, so another partition's thread may call it under this one's lock. */
  void releaseSpareDictionaries() {
    jobs.values().stream()
        .takeWhile(job -> idleMs(job) >= SPARE_AFTER_MS)
        .forEach(ActiveJob::releaseDictionary);
  }

  void flush() {
    partition.touched.forEach(job -> job.flush(replaying.contains(job.name)));
    partition.touched.clear();
  }

  boolean isEmpty() {
    return jobs.isEmpty();
  }

  /** Lets a job go with nothing written. */
  void discard(String name) {
    ActiveJob job = jobs.remove(name);
    if (job != null) {
      job.discard();
    }
  }

  void discardAll() {
    List.copyOf(jobs.keySet()).forEach(this::discard);
  }

  private void closeByOneStep(ActiveJob job) {
    if (!job.layers.spillOne()) {
      job.history.writeIfChanged();
      job.flush(replaying.contains(job.name));
      discard(job.name);
    }
  }

  private boolean mustGiveWay() {
    return !memory.hasRoomForOutlines(0) && !jobs.isEmpty() && eldest().isSmall();
  }

  private ActiveJob eldest() {
    return jobs.values().iterator().next();
  }

  private long idleMs(ActiveJob job) {
    return clockMs.getAsLong() - job.usedMs;
  }
}
