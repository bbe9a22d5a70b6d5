package io.rankgrove.model.internal.verdict;

import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.read.RankLoads;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The time that a job has lost to whichever rank was slow at the moment. Ranks that take turns look
 * even in joined windows, but their waiting remains. The narrowest windows show how much waiting is
 * usual without a slow rank, and older ones may hide what they have beyond that.
 *
 * @param narrowSeconds the length of the narrowest windows together
 * @param seenSeconds lost in those
 * @param hiddenSeconds possibly lost in the wider ones
 */
public record TurnTaking(double narrowSeconds, double seenSeconds, double hiddenSeconds) {
  public static final TurnTaking NONE = new TurnTaking(0, 0, 0);

  /** With mixed time as work or as waiting, whichever shows more. */
  public static TurnTaking of(WorkWindows work) {
    TurnTaking asWork = of(work.loads, work.withMixedAsWork, true);
    TurnTaking asWaiting = of(work.loads, work.withMixedAsWaiting, false);
    return asWaiting.lostSeconds() > asWork.lostSeconds() ? asWaiting : asWork;
  }

  public double lostSeconds() {
    return seenSeconds + hiddenSeconds;
  }

  private static TurnTaking of(RankLoads loads, List<WindowWork> windows, boolean mixedIsWork) {
    Sums narrow = new Sums();
    Sums wide = new Sums();
    boolean hasWide = windows.stream().anyMatch(TurnTaking::isWide);
    for (WindowWork window : windows) {
      Sums sums = isWide(window) ? wide : narrow;
      sums.seconds += window.lengthMs() / 1e3;
      sums.excess += excess(window);
      sums.waiting += hasWide ? medianWaiting(loads, window, mixedIsWork) : 0;
    }
    double usualShare =
        narrow.seconds > 0 ? Math.max(0, narrow.waiting - narrow.excess) / narrow.seconds : 0;
    return new TurnTaking(
        narrow.seconds,
        narrow.excess,
        Math.max(wide.excess, wide.waiting - usualShare * wide.seconds));
  }

  private static boolean isWide(WindowWork window) {
    return window.lengthMs() > Interval.TICK_MS;
  }

  /** That of the rank with the most work, if it stands out. */
  private static double excess(WindowWork window) {
    double most = Arrays.stream(window.work()).filter(Double::isFinite).max().orElseThrow();
    WorkSpread spread = window.spread();
    return most > spread.slowAbove() && most >= Stragglers.DEFAULT_RATIO * spread.median()
        ? most - spread.median()
        : 0;
  }

  /** The upper median, since the ranks with the lower median of work wait that long. */
  private static double medianWaiting(RankLoads loads, WindowWork window, boolean mixedIsWork) {
    int at = loads.windows().indexOf(window.span());
    double[] waiting =
        IntStream.range(0, loads.ranks().size())
            .filter(position -> Double.isFinite(window.work()[position]))
            .mapToObj(loads.ranks()::get)
            .mapToDouble(rank -> rank.waiting()[at] + (mixedIsWork ? 0 : rank.mixed()[at]))
            .sorted()
            .toArray();
    return waiting[waiting.length / 2];
  }

  private static final class Sums {
    double seconds;
    double excess;
    double waiting;
  }
}
