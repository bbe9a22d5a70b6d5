package io.rankgrove.model.internal.verdict;

import io.rankgrove.model.internal.base.OrderStatistics;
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

  /**
   * With mixed time as work or as waiting, whichever shows more.
   *
   * @param usual has the narrow windows that tell the usual waiting; as a rule the same
   */
  public static TurnTaking of(WorkWindows work, WorkWindows usual) {
    TurnTaking asWork = of(work, usual, true);
    TurnTaking asWaiting = of(work, usual, false);
    return asWaiting.lostSeconds() > asWork.lostSeconds() ? asWaiting : asWork;
  }

  public double lostSeconds() {
    return seenSeconds + hiddenSeconds;
  }

  private static TurnTaking of(WorkWindows work, WorkWindows usual, boolean mixedIsWork) {
    Windows narrow = Windows.of(work, mixedIsWork, false);
    Windows wide = Windows.of(work, mixedIsWork, true);
    double hidden = wide.excess();
    if (wide.seconds() > 0) {
      double usualShare = Windows.of(usual, mixedIsWork, false).shareOfWaitingWithoutExcess();
      hidden = Math.max(hidden, wide.waiting() - usualShare * wide.seconds());
    }
    return new TurnTaking(narrow.seconds(), narrow.excess(), hidden);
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
            .toArray();
    return new OrderStatistics(waiting).upperMedian();
  }

  /** Either the narrowest windows or the others, with their sums in seconds. */
  private record Windows(RankLoads loads, boolean mixedIsWork, List<WindowWork> all) {
    static Windows of(WorkWindows work, boolean mixedIsWork, boolean wide) {
      List<WindowWork> all = mixedIsWork ? work.withMixedAsWork : work.withMixedAsWaiting;
      return new Windows(
          work.loads, mixedIsWork, all.stream().filter(it -> isWide(it) == wide).toList());
    }

    double seconds() {
      return all.stream().mapToLong(WindowWork::lengthMs).sum() / 1e3;
    }

    double excess() {
      return all.stream().mapToDouble(TurnTaking::excess).sum();
    }

    double waiting() {
      return all.stream().mapToDouble(window -> medianWaiting(loads, window, mixedIsWork)).sum();
    }

    double shareOfWaitingWithoutExcess() {
      return all.isEmpty() ? 0 : Math.max(0, waiting() - excess()) / seconds();
    }
  }
}
