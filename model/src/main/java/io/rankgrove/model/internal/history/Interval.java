package io.rankgrove.model.internal.history;

/** The time from one moment up to another, in milliseconds since the epoch. */
public record Interval(long startMs, long endMs) {
  public static final Interval NEVER = new Interval(0, 0);

  /** Every stored window starts at a multiple of this. */
  public static final long TICK_MS = 5_000;

  /** The end of the last window that has a {@link #number}, in the year 2310. */
  static final long END_OF_TIME_MS = Integer.MAX_VALUE * TICK_MS;

  /** The window's key, stored in a layer's rank field so that windows sort by time. */
  int number() {
    return (int) (startMs / TICK_MS);
  }

  /** Whether the stored window with this number starts in here. */
  public boolean holds(int number) {
    return startMs <= number * TICK_MS && number * TICK_MS < endMs;
  }

  public long lengthMs() {
    return endMs - startMs;
  }
}
