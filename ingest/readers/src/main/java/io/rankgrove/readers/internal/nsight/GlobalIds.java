package io.rankgrove.readers.internal.nsight;

import io.rankgrove.readers.internal.trace.Lane;

/**
 * Takes a {@code globalPid} or {@code globalTid} apart.
 *
 * <pre>
 * machine: 16 bits | process: 24 bits | thread: 24 bits
 * </pre>
 */
final class GlobalIds {
  private static final int BITS = 24;
  private static final long MASK = (1 << BITS) - 1;

  private GlobalIds() {}

  /** With its machine. */
  static String process(long id) {
    return Long.toString(id >>> BITS);
  }

  /** With its machine too, so that a main thread has the number of its process. */
  static Lane thread(long id) {
    return Lane.ofThread(process(id), Long.toString(((id >>> BITS) & ~MASK) | (id & MASK)));
  }
}
