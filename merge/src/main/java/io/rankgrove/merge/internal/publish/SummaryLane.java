package io.rankgrove.merge.internal.publish;

import io.rankgrove.merge.internal.store.SummarySource;
import io.rankgrove.model.internal.summary.MemoryAllowance;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Where a job is summed up. Each size of job has a thread and a share of the CPU to itself, so
 * large jobs hold up no small ones, nor many small ones a large one. The lanes belong to the
 * process, as the heap and the cores that they share out do.
 */
public final class SummaryLane {
  private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();

  /** One result at a time, of up to a quarter of the heap. */
  public static final SummaryLane HEAVY =
      new SummaryLane(thread("heavy"), 1, HEAP_BYTES / 4, new CpuBudget(5, Duration.ofSeconds(2)));

  private static final SummaryLane LIGHT =
      new SummaryLane(
          thread("light"), 4, HEAP_BYTES / 128, new CpuBudget(8, Duration.ofSeconds(2)));

  /** For work of under a millisecond, which would cost more to hand over. */
  private static final SummaryLane INLINE =
      new SummaryLane(
          Runnable::run, Integer.MAX_VALUE, LIGHT.bytes, new CpuBudget(12, Duration.ofMillis(400)));

  private static final long INLINE_MEASURES = 500;
  private static final long INLINE_CELLS = 20_000;
  private static final long INLINE_PARTIAL_BYTES = 64 << 10;
  private static final long LIGHT_MEASURES = 50_000;
  private static final long LIGHT_CELLS = 10_000_000;
  private static final long LIGHT_PARTIAL_BYTES = 16 << 20;

  private final Executor executor;
  private final Semaphore places;
  private final long bytes;
  private final CpuBudget budget;

  private SummaryLane(Executor executor, int places, long bytes, CpuBudget budget) {
    this.executor = executor;
    this.places = new Semaphore(places);
    this.bytes = bytes;
    this.budget = budget;
  }

  /** For the first stage. A size gives only upper bounds, so a sparse job may count as heavy. */
  public static SummaryLane of(SummarySource.Size size) {
    long measures = (long) size.nodes() * Math.max(1, size.metrics());
    double cells = (double) Math.max(measures, INLINE_MEASURES) * size.senders();
    if (measures <= INLINE_MEASURES && cells <= INLINE_CELLS) {
      return INLINE;
    }
    return measures <= LIGHT_MEASURES && cells <= LIGHT_CELLS ? LIGHT : HEAVY;
  }

  /** For the second stage. */
  public static SummaryLane of(StoredPartials partials) {
    if (partials.bytes() <= INLINE_PARTIAL_BYTES) {
      return INLINE;
    }
    return partials.bytes() <= Math.min(LIGHT_PARTIAL_BYTES, LIGHT.bytes / 2) ? LIGHT : HEAVY;
  }

  /**
   * Leaves more of the merging threads to a backlog, so that the trees of many small jobs wait for
   * it. Only the inline lane works on those threads.
   */
  public static void giveWayToBacklog(long nowMs) {
    INLINE.budget.skimp(nowMs);
  }

  public CpuBudget budget() {
    return budget;
  }

  /** A place in the lane, or null while all are taken. */
  public <T> @Nullable Lease<T> tryLease() {
    return places.tryAcquire()
        ? new Lease<>(executor, new MemoryAllowance(bytes), budget, places::release)
        : null;
  }

  private static Executor thread(String name) {
    return Executors.newSingleThreadExecutor(
        work -> {
          Thread thread = new Thread(work, "rankgrove-summary-" + name);
          thread.setDaemon(true);
          return thread;
        });
  }
}
