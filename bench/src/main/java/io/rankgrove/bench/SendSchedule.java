package io.rankgrove.bench;

import io.rankgrove.model.Fragment;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Spreads the fragments of a round evenly over an interval, as the ranks of a real job flush. */
final class SendSchedule {
  private final long intervalNs;
  private final int ranks;
  private long dueNs = System.nanoTime();

  SendSchedule(Duration interval, int ranks) {
    intervalNs = interval.toNanos();
    this.ranks = ranks;
  }

  /** Waits for the next turn, and gives the fragment the span that ends then. */
  Fragment whenDue(Fragment fragment) {
    dueNs += intervalNs / ranks;
    LockSupport.parkNanos(dueNs - System.nanoTime());
    long nowNs = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis());
    return fragment.toBuilder().span(nowNs - intervalNs, nowNs).build();
  }
}
