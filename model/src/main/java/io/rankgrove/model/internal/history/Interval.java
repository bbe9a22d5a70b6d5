package io.rankgrove.model.internal.history;

/** The time from one moment up to another, in milliseconds since the epoch. */
public record Interval(long startMs, long endMs) {
  public static final Interval NEVER = new Interval(0, 0);

  public static final Interval ALWAYS = new Interval(0, Long.MAX_VALUE);

  /** Every stored window starts at a multiple of this. */
  public static final long TICK_MS = 5_000;

  /** The end of the last window that has a {@link #number}, in the year 2310. */
  static final long END_OF_TIME_MS = Integer.MAX_VALUE * TICK_MS;

  /** The window's key, by which windows sort by time. */
  public int number() {
    return (int) (startMs / TICK_MS);
  }

  /** The least number of a window that starts at a moment or later. */
  public static int numberFrom(long ms) {
    return (int) ((Math.max(0, Math.min(ms, END_OF_TIME_MS)) + TICK_MS - 1) / TICK_MS);
  }

  /** Whether the stored window with this number starts in here. */
  public boolean holds(int number) {
    return startMs <= number * TICK_MS && number * TICK_MS < endMs;
  }

  public long lengthMs() {
    return endMs - startMs;
  }
}
