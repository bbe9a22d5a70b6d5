package io.rankgrove.model.internal.history;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * The time that a history covers, which alone decides its windows. Each width divides the next, so
 * a later extent's windows are unions of an earlier one's, and those of a whole job are unions of
 * those of any partition.
 *
 * @param partial whether the job also has values without a time span, which history leaves out
 */
public record HistoryExtent(long firstMs, long newestMs, boolean partial) {
  public static final HistoryExtent NONE = new HistoryExtent(Long.MAX_VALUE, 0, false);

  private static final long[] WIDTHS_MS = {
    Interval.TICK_MS,
    Duration.ofSeconds(30).toMillis(),
    Duration.ofMinutes(5).toMillis(),
    Duration.ofHours(1).toMillis(),
    Duration.ofDays(1).toMillis()
  };

  /** How far back from the newest data each width but the last reaches, at least. */
  private static final long[] REACHES_MS = {
    Duration.ofMinutes(5).toMillis(),
    Duration.ofMinutes(30).toMillis(),
    Duration.ofHours(6).toMillis(),
    Duration.ofDays(3).toMillis()
  };

  public boolean isEmpty() {
    return newestMs <= firstMs;
  }

  /** Whether its windows can be numbered, as those of every extent that the merge makes can. */
  public boolean isPossible() {
    return firstMs >= 0 && newestMs >= 0 && newestMs <= Interval.END_OF_TIME_MS;
  }

  public HistoryExtent plus(HistoryExtent other) {
    return new HistoryExtent(
        Math.min(firstMs, other.firstMs),
        Math.max(newestMs, other.newestMs),
        partial || other.partial);
  }

  Interval windowAt(long ms) {
    int level = 0;
    while (level < REACHES_MS.length && ms < startOfLevel(level)) {
      level++;
    }
    long start = floor(ms, WIDTHS_MS[level]);
    return new Interval(start, start + WIDTHS_MS[level]);
  }

  /** The windows that overlap both the data and the given range, oldest first. */
  public List<Interval> windows(Interval stretch) {
    List<Interval> windows = new ArrayList<>();
    long end = Math.min(stretch.endMs(), newestMs);
    for (long ms = Math.max(stretch.startMs(), firstMs); ms < end; ) {
      Interval window = windowAt(ms);
      windows.add(window);
      ms = window.endMs();
    }
    return windows;
  }

  /** A wider level's edge moves only when the finest one's does. */
  boolean hasWindowsOf(HistoryExtent other) {
    return startOfLevel(0) == other.startOfLevel(0);
  }

  private long startOfLevel(int level) {
    return floor(newestMs - REACHES_MS[level], WIDTHS_MS[level + 1]);
  }

  private static long floor(long ms, long width) {
    return ms - Math.floorMod(ms, width);
  }
}
