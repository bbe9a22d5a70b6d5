package io.rankgrove.readers.internal.chrome;

import io.rankgrove.readers.internal.trace.Lane;
import org.jspecify.annotations.Nullable;

/**
 * Finds the lanes of the B and E events of one pid and tid. An E need not repeat its category,
 * which says whether the lane is a device's. From the first B of another category on, they are a
 * thread's.
 */
final class BegunRanges {
  private final Lane thread;
  private @Nullable Lane device;
  private boolean isThread;
  private long openOnThread;
  private long openOnDevice;

  BegunRanges(Lane thread) {
    this.thread = thread;
  }

  Lane begin(Lane byCategory) {
    isThread |= byCategory.equals(thread);
    if (isThread) {
      openOnThread++;
      return thread;
    }
    device = byCategory;
    openOnDevice++;
    return byCategory;
  }

  Lane end(Lane byCategory) {
    if (device != null && (!isThread || (openOnThread <= 0 && openOnDevice > 0))) {
      openOnDevice--;
      return device;
    }
    if (!isThread) {
      return byCategory;
    }
    openOnThread--;
    return thread;
  }
}
