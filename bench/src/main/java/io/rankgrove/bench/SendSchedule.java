package io.rankgrove.bench;

import io.rankgrove.model.Fragment;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Spreads the fragments of a round evenly over an interval, as the ranks of a real job flush. */
final class SendSchedule {
  private final long intervalNs;
  private final int ranks;
  private final long startNs = System.nanoTime();
  private int sent;

  SendSchedule(Duration interval, int ranks) {
    intervalNs = interval.toNanos();
    this.ranks = ranks;
  }

  /** When a fragment is due, counting from 0. Any thread may ask. */
  long dueNs(int fragment) {
    return startNs + (fragment + 1) * intervalNs / ranks;
  }

  /** Sleeps until the next send is due, and stamps the fragment with a span that ends then. */
  Fragment whenDue(Fragment fragment) {
    LockSupport.parkNanos(dueNs(sent++) - System.nanoTime());
    long nowNs = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis());
    return fragment.toBuilder().span(nowNs - intervalNs, nowNs).build();
  }
}
