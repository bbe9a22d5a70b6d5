package io.rankgrove.merge.internal.active;

/**
 * Tells the merger which of a job's arrays a reader may be looking at. Those it copies before it
 * adds to them; all others it changes in place. Only {@link #release} is called without the
 * partition's lock.
 */
final class SnapshotPins {
  private final MergeMemory memory;
  private volatile int open;
  private long snapshots;

  /** Of the arrays that were replaced by copies, and that only snapshots still hold. */
  private long retainedBytes;

  SnapshotPins(MergeMemory memory) {
    this.memory = memory;
  }

  synchronized void pin() {
    open = open + 1;
    snapshots++;
  }

  /** Which snapshot holds what is not known, so each takes an equal part with it. */
  synchronized void release() {
    long freed = retainedBytes / open;
    retainedBytes -= freed;
    memory.addSums(-freed);
    open = open - 1;
  }

  /** Counts arrays against the budget that the merger has let go of, as they were shared. */
  synchronized void retain(long bytes) {
    if (open > 0) {
      retainedBytes += bytes;
      memory.addSums(bytes);
    }
  }

  /** To be kept with arrays that are made now. */
  long epoch() {
    return snapshots;
  }

  boolean isShared(long epoch) {
    return epoch < snapshots && open > 0;
  }
}
