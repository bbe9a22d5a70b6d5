package io.rankgrove.model.internal.history;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The time that a history covers, which alone decides its windows. Each width divides the next, so
 * a later extent's windows are unions of an earlier one's, and those of a whole job are unions of
 * those of any partition.
 *
 * @param partial whether the job also has values without a time span, which history leaves out
 * @param ranksFromMs up to when an earlier release kept only the sums; 0 if none did
 * @param pathLevel which width the newest windows of the paths have: 0 for the narrowest, 1 if the
 *     ranks send very many values, and more where those did not fit on a heap
 */
public record HistoryExtent(
    long firstMs, long newestMs, boolean partial, long ranksFromMs, int pathLevel) {
  public static final HistoryExtent NONE = new HistoryExtent(Long.MAX_VALUE, 0, false, 0, 0);

  static final HistoryExtent PARTIAL = new HistoryExtent(Long.MAX_VALUE, 0, true, 0, 0);
  static final HistoryExtent LARGE = new HistoryExtent(Long.MAX_VALUE, 0, false, 0, 1);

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

  /** The same for the paths of a large job, which have no windows of the first width. */
  private static final long[] LARGE_REACHES_MS = {
    0,
    Duration.ofMinutes(10).toMillis(),
    Duration.ofMinutes(30).toMillis(),
    Duration.ofHours(3).toMillis()
  };

  static HistoryExtent of(Interval time) {
    return new HistoryExtent(time.startMs(), time.endMs(), false, 0, 0);
  }

  /** That of a history which has only the sums. */
  public static HistoryExtent withoutRanks(long firstMs, long newestMs, boolean partial) {
    return new HistoryExtent(firstMs, newestMs, partial, newestMs, 0);
  }

  /** Whether the paths have fewer windows than the other tables, and no laps. */
  public boolean large() {
    return pathLevel > 0;
  }

  /** With the next wider windows for the newest paths; the same if there are none. */
  public HistoryExtent withCoarserPaths() {
    int level = Math.min(pathLevel + 1, WIDTHS_MS.length - 1);
    return new HistoryExtent(firstMs, newestMs, partial, ranksFromMs, level);
  }

  /** Whether any window of paths is wider than a tick. If not, there is nothing to join. */
  public boolean hasWidenedPaths() {
    return large() || firstMs < startOfLevel(REACHES_MS, 0);
  }

  public boolean isEmpty() {
    return newestMs <= firstMs;
  }

  /** Whether its windows can be numbered, as those of every extent that the merge makes can. */
  public boolean isPossible() {
    return firstMs >= 0
        && pathLevel >= 0
        && pathLevel < WIDTHS_MS.length
        && ranksFromMs >= 0
        && ranksFromMs <= newestMs
        && newestMs >= 0
        && newestMs <= Interval.END_OF_TIME_MS;
  }

  public HistoryExtent plus(HistoryExtent other) {
    return new HistoryExtent(
        Math.min(firstMs, other.firstMs),
        Math.max(newestMs, other.newestMs),
        partial || other.partial,
        Math.max(ranksFromMs, other.ranksFromMs),
        Math.max(pathLevel, other.pathLevel));
  }

  public Interval windowAt(HistoryTable table, long ms) {
    int level = table == HistoryTable.PATHS ? pathLevel : 0;
    long[] reaches = level > 0 ? LARGE_REACHES_MS : REACHES_MS;
    while (level < reaches.length && ms < startOfLevel(reaches, level)) {
      level++;
    }
    long start = floor(ms, WIDTHS_MS[level]);
    return new Interval(start, start + WIDTHS_MS[level]);
  }

  /** Whether the window that holds a moment has any of the data's time. */
  public boolean hasWindowAt(HistoryTable table, long ms) {
    return ms < newestMs && windowAt(table, ms).endMs() > firstMs;
  }

  /** The windows that overlap both the data and the given range, oldest first. */
  public List<Interval> windows(HistoryTable table, Interval stretch) {
    List<Interval> windows = new ArrayList<>();
    long end = Math.min(stretch.endMs(), newestMs);
    for (long ms = Math.max(stretch.startMs(), firstMs); ms < end; ) {
      Interval window = windowAt(table, ms);
      windows.add(window);
      ms = window.endMs();
    }
    return windows;
  }

  /** For each of its windows that takes in some earlier, narrower ones, the numbers of those. */
  public Map<Integer, List<Integer>> joinsOf(HistoryTable table, List<Integer> earlier) {
    Map<Integer, List<Integer>> joins = new TreeMap<>();
    for (int window : earlier) {
      int wider = windowAt(table, window * Interval.TICK_MS).number();
      if (wider != window) {
        joins.computeIfAbsent(wider, unused -> new ArrayList<>()).add(window);
      }
    }
    return joins;
  }

  /** A wider level's edge moves only when the finest one's does. */
  boolean hasWindowsOf(HistoryExtent other) {
    return pathLevel == other.pathLevel
        && startOfLevel(REACHES_MS, 0) == other.startOfLevel(REACHES_MS, 0);
  }

  private long startOfLevel(long[] reaches, int level) {
    return floor(newestMs - reaches[level], WIDTHS_MS[level + 1]);
  }

  private static long floor(long ms, long width) {
    return ms - Math.floorMod(ms, width);
  }
}
