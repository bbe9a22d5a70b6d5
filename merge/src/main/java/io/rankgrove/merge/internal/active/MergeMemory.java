package io.rankgrove.merge.internal.active;

import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.model.RejectReason;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The one budget for what the merger keeps on the heap, across all partitions of an instance. It
 * holds the outlines of active jobs, which are their dictionaries and ledgers and without which
 * nothing merges, and sums, which can always be written through instead. What readers keep alive
 * counts too. Thread-safe.
 */
public final class MergeMemory {
  private static final double SHARE_OF_HEAP = 0.4;
  private static final double OUTLINES_SHARE_OF_HEAP = 0.25;

  /** Sums are let in only up to here, so that those inside have room to grow. */
  private static final double ADMITS_UP_TO = 0.9;

  /** An outline below this part of the room for all is cheap to read again, and never refused. */
  private static final int SMALL_PART = 128;

  /** One below this part may still grow when a larger one has taken the room. */
  private static final int MODEST_PART = 8;

  private static final double MODEST_GROW_UP_TO = 1.25;

  /** Refusing to read an outline again would reject data that adds nothing to it. */
  private static final double RELOADS_UP_TO = 2;

  private final long capacity;
  private final long outlinesCapacity;
  private final AtomicLong outlines = new AtomicLong();
  private final AtomicLong sums = new AtomicLong();
  private final AtomicLong readersDictionaries = new AtomicLong();
  private final Set<Runnable> reclaimers = ConcurrentHashMap.newKeySet();

  public MergeMemory(long heapBytes) {
    capacity = (long) (heapBytes * SHARE_OF_HEAP);
    outlinesCapacity = (long) (heapBytes * OUTLINES_SHARE_OF_HEAP);
  }

  public long usedBytes() {
    return outlines.get() + sums.get() + readersDictionaries.get();
  }

  /** Counts a dictionary that a reader loads for itself, and returns whether all such still fit. */
  boolean addReadersDictionary(long bytes) {
    return readersDictionaries.addAndGet(bytes) <= capacity;
  }

  /** Whether an outline of one size may gain so much. */
  boolean allowsGrowth(long ownBytes, long addedBytes) {
    long own = ownBytes + addedBytes;
    double share = own <= outlinesCapacity / MODEST_PART ? MODEST_GROW_UP_TO : 1;
    return isSmallOutline(own) || outlines.get() + addedBytes <= share * outlinesCapacity;
  }

  /** Whether a stored dictionary of this size may be read in. */
  boolean allowsReload(long bytes) {
    return isSmallOutline(bytes)
        || (bytes <= outlinesCapacity
            && outlines.get() + bytes <= RELOADS_UP_TO * outlinesCapacity);
  }

  void addOutlines(long bytes) {
    outlines.addAndGet(bytes);
  }

  void addSums(long bytes) {
    sums.addAndGet(bytes);
  }

  boolean admitsSums(long bytes) {
    return usedBytes() + bytes <= capacity * ADMITS_UP_TO;
  }

  boolean isExceeded() {
    return usedBytes() > capacity;
  }

  boolean isSmallOutline(long bytes) {
    return bytes <= outlinesCapacity / SMALL_PART;
  }

  boolean hasRoomForOutlines(long bytes) {
    return outlines.get() + bytes <= outlinesCapacity;
  }

  /** Has every partition let go of the dictionaries that it is not using. */
  void reclaim() {
    reclaimers.forEach(Runnable::run);
  }

  /** The reclaimer is run by any partition's thread, and must not wait for a lock. */
  void addReclaimer(Runnable reclaimer) {
    reclaimers.add(reclaimer);
  }

  void removeReclaimer(Runnable reclaimer) {
    reclaimers.remove(reclaimer);
  }

  /** The refusal of a job whose outline does not fit. */
  InvalidFragmentException refusal() {
    return RejectReason.LIMIT_EXCEEDED.because(
        "the job's call paths and threads do not fit in the %,d MB that the server's heap has for"
            + " those of all active jobs; give the server more, as with JAVA_OPTS=-Xmx%dg, or send"
            + " fewer",
        outlinesCapacity >> 20, (long) Math.ceil(2 * capacity / SHARE_OF_HEAP / (1 << 30)));
  }
}
