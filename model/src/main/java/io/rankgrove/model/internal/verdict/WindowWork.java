package io.rankgrove.model.internal.verdict;

import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.read.RankLoads;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The work of the ranks in a stretch of time in which they can be compared.
 *
 * @param lengthMs less than the span where windows were left out
 * @param work seconds, by position among the job's ranks; NaN for one that has not sent all of it
 * @param expected how many ranks should have work in it
 */
record WindowWork(Interval span, long lengthMs, double[] work, int expected, WorkSpread spread) {
  /** With fewer of the ranks, the median may be that of a master or of idle ranks. */
  private static final double LEAST_SHARE_OF_RANKS = 0.75;

  /** Below this share of a window, the ranks stand still, as during one rank's checkpoint. */
  private static final double LEAST_WORK = 0.02;

  /** The windows that say something about the ranks' speed, oldest first. */
  static List<WindowWork> of(RankLoads loads, boolean mixedIsWork) {
    return comparable(loads, mixedIsWork).stream().filter(WindowWork::isBusy).toList();
  }

  /** The windows for which enough of the ranks have work, oldest first. */
  static List<WindowWork> comparable(RankLoads loads, boolean mixedIsWork) {
    RankLives lives = new RankLives(loads);
    List<WindowWork> windows = new ArrayList<>();
    for (int at = 0; at < loads.windows().size(); at++) {
      Interval span = loads.windows().get(at);
      double[] work = new double[loads.ranks().size()];
      for (int position = 0; position < work.length; position++) {
        RankLoads.Rank rank = loads.ranks().get(position);
        work[position] =
            lives.covers(position, at)
                ? rank.work()[at] + (mixedIsWork ? rank.mixed()[at] : 0)
                : Double.NaN;
      }
      int expected = lives.expected(at);
      if (hasEnough(work, expected)) {
        windows.add(of(span, span.lengthMs(), work, expected));
      }
    }
    return windows;
  }

  /** Adds up the windows that start in the same multiple of a width. */
  static List<WindowWork> widened(List<WindowWork> windows, long widthMs) {
    List<WindowWork> wide = new ArrayList<>();
    for (int first = 0, end = 0; first < windows.size(); first = end) {
      long block = windows.get(first).span.startMs() / widthMs;
      while (end < windows.size() && windows.get(end).span.startMs() / widthMs == block) {
        end++;
      }
      List<WindowWork> parts = windows.subList(first, end);
      // Part of a block may hold only one phase of a long step.
      if (lengthMs(parts) >= widthMs / 2 && hasEnough(sums(parts), expected(parts))) {
        wide.add(sum(parts));
      }
    }
    return wide.stream().filter(WindowWork::isBusy).toList();
  }

  /** Consecutive windows as one. Some rank must have work in all of them. */
  static WindowWork sum(List<WindowWork> parts) {
    return of(span(parts), lengthMs(parts), sums(parts), expected(parts));
  }

  /** A rank's work over the median rank's. */
  double ratio(int position) {
    return work[position] / spread.median();
  }

  private boolean isBusy() {
    return spread.median() > LEAST_WORK * spread.elapsed();
  }

  private static boolean hasEnough(double[] work, int expected) {
    return finite(work).length >= Math.max(2, LEAST_SHARE_OF_RANKS * expected);
  }

  private static WindowWork of(Interval span, long lengthMs, double[] work, int expected) {
    return new WindowWork(
        span, lengthMs, work, expected, WorkSpread.of(finite(work), lengthMs / 1e3));
  }

  /** The same array if all are. */
  private static double[] finite(double[] work) {
    for (double seconds : work) {
      if (!Double.isFinite(seconds)) {
        return Arrays.stream(work).filter(Double::isFinite).toArray();
      }
    }
    return work;
  }

  private static Interval span(List<WindowWork> parts) {
    return new Interval(parts.get(0).span.startMs(), parts.get(parts.size() - 1).span.endMs());
  }

  private static int expected(List<WindowWork> parts) {
    return parts.stream().mapToInt(WindowWork::expected).min().orElseThrow();
  }

  private static long lengthMs(List<WindowWork> parts) {
    return parts.stream().mapToLong(WindowWork::lengthMs).sum();
  }

  private static double[] sums(List<WindowWork> parts) {
    double[] sums = new double[parts.get(0).work.length];
    for (WindowWork part : parts) {
      for (int position = 0; position < sums.length; position++) {
        sums[position] += part.work[position];
      }
    }
    return sums;
  }
}
