package io.rankgrove.model.internal.timeline;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Message;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.merge.CaptureWindow;
import io.rankgrove.model.time.Bins;
import io.rankgrove.model.time.RangeSet;
import io.rankgrove.model.time.Window;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The bins that all ranks share, and the part of them that each rank observed. */
final class TimeAxis {
  /** An axis this many times longer than every window most likely means a wrong clock. */
  private static final int SUSPICIOUS_STRETCH = 20;

  final long originNs;
  final long startNs;
  final long endNs;
  final Bins bins;

  private final SortedMap<Integer, RangeSet> windows;
  private final boolean aligned;
  private final long lengthNs;

  /** At least one of the ranks' windows is not empty. */
  TimeAxis(SortedMap<Integer, RangeSet> windows, TimelineQuery.Axis asked) {
    this.windows = windows;
    aligned = asked.aligned();
    Window all = windows.values().stream().map(RangeSet::extent).reduce(Window.NONE, Window::hull);
    originNs = all.startNs();
    lengthNs = aligned ? longestWindowNs() : all.lengthNs();
    Window stretch = offsets(asked.stretch());
    endNs = Math.min(asked.endNs(), stretch.endNs());
    startNs = Math.max(Math.max(asked.startNs(), stretch.startNs()), endNs - asked.lastNs());
    if (startNs >= endNs) {
      throw new BadInputException(
          Message.of(
              "the stretch asked for is empty; the ranges span %s, and %s and %s count from their beginning",
              TimeTexts.describe((double) lengthNs),
              Message.option("start"),
              Message.option("end")));
    }
    Window shown = new Window(originNs + startNs, originNs + endNs);
    bins =
        asked.binWidthNs() == 0
            ? Bins.over(shown, asked.bins())
            : ofWidth(shown, asked.binWidthNs());
  }

  /** The part of the axis in a stretch, counted from the origin. */
  private Window offsets(Stretch stretch) {
    if (stretch.equals(Stretch.WHOLE)) {
      return new Window(0, lengthNs);
    }
    Interval all =
        new Interval(NANOSECONDS.toMillis(originNs), NANOSECONDS.toMillis(originNs + lengthNs) + 1);
    Interval asked = stretch.within(all);
    if (asked.startMs() >= all.endMs()
        || asked.endMs() <= Math.max(all.startMs(), asked.startMs())) {
      throw new BadInputException(
          "there are no time ranges in that stretch; they run from %s to %s"
              .formatted(Instant.ofEpochMilli(all.startMs()), Instant.ofEpochMilli(all.endMs())));
    }
    long sinceNs = MILLISECONDS.toNanos(Math.max(all.startMs(), asked.startMs())) - originNs;
    long untilNs = MILLISECONDS.toNanos(Math.min(all.endMs(), asked.endMs())) - originNs;
    return new Window(Math.max(0, sinceNs), Math.min(lengthNs, untilNs));
  }

  private static Bins ofWidth(Window shown, long widthNs) {
    long count = (shown.lengthNs() - 1) / widthNs + 1;
    if (count > TimelineQuery.Axis.MOST_BINS) {
      throw new BadInputException(
          Message.of(
              "that width makes %s bins, past the limit of %s; widen them, or narrow the stretch with %s",
              count, TimelineQuery.Axis.MOST_BINS, Message.option("last")));
    }
    return new Bins(shown.startNs(), widthNs, (int) count);
  }

  /** A rank is observed throughout each of its sources, but not between one and its restart. */
  static SortedMap<Integer, RangeSet> windows(List<CaptureWindow> captures) {
    Map<Integer, Map<String, Window>> bySource = new HashMap<>();
    for (CaptureWindow capture : captures) {
      bySource
          .computeIfAbsent(capture.sender().rank(), rank -> new HashMap<>())
          .merge(capture.sender().source(), capture.window(), Window::hull);
    }
    SortedMap<Integer, RangeSet> windows = new TreeMap<>();
    bySource.forEach((rank, sources) -> windows.put(rank, RangeSet.of(sources.values())));
    return windows;
  }

  /** The instant from which a rank's times count. */
  long zeroNs(int rank) {
    return aligned ? window(rank).extent().startNs() : originNs;
  }

  Bins bins(int rank) {
    return new Bins(at(rank, startNs), bins.widthNs(), bins.count());
  }

  RangeSet observed(int rank) {
    Window shown = new Window(at(rank, startNs), at(rank, endNs));
    return window(rank).overlap(RangeSet.of(List.of(shown)));
  }

  boolean isMostlyUnobserved() {
    return lengthNs / SUSPICIOUS_STRETCH > longestWindowNs();
  }

  private long longestWindowNs() {
    return windows.values().stream().mapToLong(set -> set.extent().lengthNs()).max().orElse(0);
  }

  private RangeSet window(int rank) {
    return windows.getOrDefault(rank, RangeSet.EMPTY);
  }

  private long at(int rank, long offsetNs) {
    return zeroNs(rank) + Math.min(offsetNs, Window.TIME_LIMIT_NS - 1 - zeroNs(rank));
  }
}
