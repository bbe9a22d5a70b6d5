package io.rankgrove.client;

import io.rankgrove.client.internal.sampling.SampledRegion;
import io.rankgrove.model.Limit;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The running totals of one call path on one thread. Only that thread writes them. A reader retries
 * while the version is odd or has moved, so the writer never waits for it.
 */
final class PathTimer implements Region {
  private static final VarHandle VERSION = versionHandle();

  /** No character takes more than three bytes, so a label of this length is within the limit. */
  private static final int MAX_LABEL_LENGTH = (int) Limit.LABEL_BYTES.defaultValue() / 3;

  final ThreadTree tree;
  final @Nullable PathTimer parent;
  final String label;

  /** The number of labels on the path: 0 for the top of a tree. */
  final int level;

  /** The timer that its tree made before this one. Parents are made before their children. */
  final @Nullable PathTimer previous;

  final int index;

  /** Null unless the region is one whose ranges are sent. */
  RangeLog.@Nullable Calls calls;

  /** Null unless the recorder samples, and for a stand-in. */
  volatile @Nullable SampledRegion sampled;

  private @Nullable Map<String, PathTimer> children;

  private int version;

  private boolean open;
  private long enteredNs;
  private long laps;
  private long lapsNs;
  private long abandonedNs;
  private double squaresNs;
  private long shortestNs = Long.MAX_VALUE;
  private long longestNs;

  /**
   * The totals at one moment.
   *
   * @param totalNs includes a call that is still open; the components after it do not
   */
  record Reading(
      boolean open,
      long totalNs,
      long laps,
      long lapsNs,
      double squaresNs,
      long shortestNs,
      long longestNs) {
    static final Reading NONE = new Reading(false, 0, 0, 0, 0, 0, 0);
  }

  PathTimer(
      ThreadTree tree, @Nullable PathTimer parent, String label, @Nullable PathTimer previous) {
    this.tree = tree;
    this.parent = parent;
    this.label = label;
    this.previous = previous;
    level = parent == null ? 0 : parent.level + 1;
    index = previous == null ? 0 : previous.index + 1;
  }

  /** Recording never throws, so a label may be null or too long. */
  static String sendable(String label) {
    String text = String.valueOf(label);
    return text.substring(0, Math.min(text.length(), MAX_LABEL_LENGTH));
  }

  @Override
  public void close() {
    tree.leave(this);
  }

  @Nullable PathTimer child(String label) {
    return children == null ? null : children.get(label);
  }

  void addChild(PathTimer child) {
    if (children == null) {
      children = new HashMap<>();
    }
    children.put(child.label, child);
  }

  /** For the writer only. */
  boolean isOpen() {
    return open;
  }

  void start(long nowNs) {
    beginWrite();
    open = true;
    enteredNs = nowNs;
    endWrite();
    if (calls != null) {
      calls.begin(nowNs);
    }
  }

  void stop(long nowNs) {
    long ns = nowNs - enteredNs;
    beginWrite();
    open = false;
    laps++;
    lapsNs += ns;
    squaresNs += (double) ns * ns;
    shortestNs = Math.min(shortestNs, ns);
    longestNs = Math.max(longestNs, ns);
    endWrite();
    endRange(nowNs);
  }

  /** Keeps the time of a call that will never finish, without counting a lap. */
  void abandon(long nowNs) {
    beginWrite();
    open = false;
    abandonedNs += nowNs - enteredNs;
    endWrite();
    endRange(nowNs);
  }

  private void endRange(long nowNs) {
    if (calls != null) {
      calls.end(nowNs);
    }
  }

  /** May be called from any thread. */
  Reading read(LongSupplier clock) {
    while (true) {
      int before = (int) VERSION.getAcquire(this);
      long entered = enteredNs;
      Reading seen =
          new Reading(open, lapsNs + abandonedNs, laps, lapsNs, squaresNs, shortestNs, longestNs);
      VarHandle.loadLoadFence();
      if (before % 2 == 0 && before == (int) VERSION.getOpaque(this)) {
        return seen.open ? withOpenCall(seen, clock.getAsLong() - entered) : seen;
      }
      LockSupport.parkNanos(1);
    }
  }

  private static Reading withOpenCall(Reading r, long openNs) {
    return new Reading(
        true, r.totalNs + openNs, r.laps, r.lapsNs, r.squaresNs, r.shortestNs, r.longestNs);
  }

  private void beginWrite() {
    VERSION.setOpaque(this, version + 1);
    VarHandle.storeStoreFence();
  }

  private void endWrite() {
    VERSION.setRelease(this, version + 1);
  }

  private static VarHandle versionHandle() {
    try {
      return MethodHandles.lookup().findVarHandle(PathTimer.class, "version", int.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
