package io.rankgrove.merge.internal.active;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Tells the merger which of a job's arrays a reader may be looking at. Those it copies before it
 * adds to them; all others it changes in place. Only {@link #release} is called without the
 * partition's lock.
 */
final class SnapshotPins {
  private final AtomicInteger open = new AtomicInteger();
  private long snapshots;

  void pin() {
    open.incrementAndGet();
    snapshots++;
  }

  void release() {
    open.decrementAndGet();
  }

  /** To be kept with arrays that are made now. */
  long epoch() {
    return snapshots;
  }

  boolean isShared(long epoch) {
    return epoch < snapshots && open.get() > 0;
  }
}
