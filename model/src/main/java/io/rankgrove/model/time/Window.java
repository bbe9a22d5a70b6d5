package io.rankgrove.model.time;

import io.rankgrove.model.Internal;
import io.rankgrove.model.RejectReason;

/** A stretch of time that includes its start and excludes its end. */
public record Window(long startNs, long endNs) {
  /** Times are smaller than this in size, so that the distance between any two fits a long. */
  public static final long TIME_LIMIT_NS = 1L << 62;

  /** Stands for a window that is not stated. */
  public static final Window NONE = new Window(0, 0);

  public Window {
    if (!isValid(startNs, endNs)) {
      throw RejectReason.BAD_RANGE.because("the window %s", fault(startNs, endNs));
    }
  }

  public long lengthNs() {
    return endNs - startNs;
  }

  public boolean isEmpty() {
    return startNs == endNs;
  }

  /** The shortest window that holds every instant of both. */
  @Internal
  public Window hull(Window other) {
    if (isEmpty() || other.isEmpty()) {
      return isEmpty() ? other : this;
    }
    return new Window(Math.min(startNs, other.startNs), Math.max(endNs, other.endNs));
  }

  static boolean isValid(long startNs, long endNs) {
    return -TIME_LIMIT_NS < startNs && startNs <= endNs && endNs < TIME_LIMIT_NS;
  }

  /** What is wrong with an invalid range, worded to follow its name. */
  static String fault(long startNs, long endNs) {
    return endNs < startNs
        ? "ends at %s ns, before its start at %s ns; give its end, not its duration"
            .formatted(endNs, startNs)
        : "runs from %s to %s ns, past the limit of 2^62; give nanoseconds since the epoch"
            .formatted(startNs, endNs);
  }
}
