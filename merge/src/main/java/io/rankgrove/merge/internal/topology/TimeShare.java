package io.rankgrove.merge.internal.topology;

import java.util.concurrent.TimeUnit;

/** Holds some work, of however many tasks, to a fifth of one thread's time. Not thread-safe. */
final class TimeShare {
  private static final int TIME_PER_WORK = 5;

  /** A pause of the process is no work. */
  private static final long LONGEST_WORK_NS = TimeUnit.MILLISECONDS.toNanos(250);

  private long paidUntilNs = Long.MIN_VALUE;

  /** Notes work, and returns how long its task must rest. Busy tasks so come to take turns. */
  long restNsAfter(long startNs, long endNs) {
    long workNs = Math.min(endNs - startNs, LONGEST_WORK_NS);
    paidUntilNs = Math.max(paidUntilNs, endNs - workNs) + TIME_PER_WORK * workNs;
    return paidUntilNs - endNs;
  }
}
