package io.rankgrove.merge.internal.publish;

import io.rankgrove.model.internal.summary.MemoryAllowance;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A place in a {@link SummaryLane}, held from reading a job until its result is sent. Used by one
 * task's thread, which it never makes wait.
 *
 * @param <T> the result
 */
public final class Lease<T> implements AutoCloseable {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  private final Executor executor;
  private final MemoryAllowance memory;
  private final CpuBudget budget;
  private final Runnable release;
  private final AtomicLong cpuNs = new AtomicLong();
  private @Nullable CompletableFuture<T> work;

  Lease(Executor executor, MemoryAllowance memory, CpuBudget budget, Runnable release) {
    this.executor = executor;
    this.memory = memory;
    this.budget = budget;
    this.release = release;
  }

  public MemoryAllowance memory() {
    return memory;
  }

  /** Runs the work in the lane, even if the lease is closed first, so it can free what it holds. */
  public void start(Supplier<T> computation) {
    work = CompletableFuture.supplyAsync(() -> counted(computation), executor);
  }

  public boolean isStarted() {
    return work != null;
  }

  /** Null until the work has ended. If it threw anything, the function has the last word. */
  public @Nullable T result(Function<Throwable, T> onFailure) {
    if (work == null || !work.isDone()) {
      return null;
    }
    return work.exceptionally(wrapped -> onFailure.apply(wrapped.getCause())).join();
  }

  /** Does a step on the calling thread, and adds its CPU time to the lease's. */
  public <R> R counted(Supplier<R> step) {
    long startNs = THREADS.getCurrentThreadCpuTime();
    try {
      return step.get();
    } finally {
      cpuNs.addAndGet(THREADS.getCurrentThreadCpuTime() - startNs);
    }
  }

  public long cpuNs() {
    return cpuNs.get();
  }

  /** Stops the work. The place is free once that has ended. */
  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Nobody wants the result any more.
  public void close() {
    memory.cancel();
    if (work == null) {
      settle();
    } else {
      work.whenComplete((result, failure) -> settle());
    }
  }

  private void settle() {
    budget.charge(cpuNs.get(), System.currentTimeMillis());
    release.run();
  }
}
