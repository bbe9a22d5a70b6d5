package io.rankgrove.merge.internal.publish;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Holds summing up to a share of one core. Work is charged when it is done, and while there is a
 * debt, jobs wait in line. A job's partitions share one place, so they stay in step. Thread-safe.
 */
public final class CpuBudget {
  private static final long MAX_DEBT_MS = 60_000;

  /** Jobs are let go before their cost is known, so only a few at a time. */
  private static final int JOBS_PER_ADMISSION = 8;

  private static final long ADMISSION_EVERY_MS = 10;

  private static final long SKIMPS_FOR_MS = 500;
  private static final int SKIMPING_FACTOR = 10;

  private record Waiting(long deadlineMs, List<Runnable> partitions) {}

  private final int timePerWork;
  private final long savedMs;
  private final Map<String, Waiting> line = new LinkedHashMap<>();
  private long paidUntilNs;
  private long admittedMs;
  private long skimpsUntilMs;

  /** Until when the work is paid for at the smaller share. */
  private long skimpedUntilNs;

  /**
   * @param timePerWork the share is one over this number
   * @param burst how much work may be done at once after an idle time
   */
  CpuBudget(int timePerWork, Duration burst) {
    savedMs = burst.toMillis() * timePerWork;
    this.timePerWork = timePerWork;
  }

  /**
   * Returns true if the job may start at once. Otherwise a later {@link #admit} runs the action, on
   * any thread, and at the deadline whatever the debt.
   */
  public synchronized boolean enter(String job, long nowMs, long deadlineMs, Runnable admitted) {
    if (line.isEmpty() && !isInDebt(nowMs)) {
      return true;
    }
    line.computeIfAbsent(job, unused -> new Waiting(deadlineMs, new ArrayList<>()))
        .partitions
        .add(admitted);
    return false;
  }

  /** Whoever waits calls this often. */
  public synchronized void admit(long nowMs) {
    if (Math.abs(nowMs - admittedMs) < ADMISSION_EVERY_MS) {
      return;
    }
    admittedMs = nowMs;
    Iterator<Waiting> jobs = line.values().iterator();
    for (int count = 0; count < JOBS_PER_ADMISSION && jobs.hasNext(); count++) {
      Waiting job = jobs.next();
      if (isInDebt(nowMs) && nowMs < job.deadlineMs) {
        return;
      }
      jobs.remove();
      job.partitions.forEach(Runnable::run);
    }
  }

  /** Cuts the share to a tenth for a moment. What is owed for that ends with it. */
  synchronized void skimp(long nowMs) {
    if (nowMs >= skimpsUntilMs) {
      skimpedUntilNs = paidUntilNs;
    }
    skimpsUntilMs = nowMs + SKIMPS_FOR_MS;
  }

  public synchronized void charge(long cpuNs, long nowMs) {
    paidUntilNs = after(paidUntilNs, cpuNs, nowMs);
    skimpedUntilNs = after(skimpedUntilNs, SKIMPING_FACTOR * cpuNs, nowMs);
  }

  private long after(long untilNs, long cpuNs, long nowMs) {
    long fromNs = Math.max(untilNs, TimeUnit.MILLISECONDS.toNanos(nowMs - savedMs));
    return Math.min(
        fromNs + cpuNs * timePerWork, TimeUnit.MILLISECONDS.toNanos(nowMs + MAX_DEBT_MS));
  }

  private boolean isInDebt(long nowMs) {
    long untilNs = nowMs < skimpsUntilMs ? skimpedUntilNs : paidUntilNs;
    return untilNs > TimeUnit.MILLISECONDS.toNanos(nowMs);
  }
}
