package io.rankgrove.model.internal.verdict;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.internal.read.RankLoads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;

/**
 * Finds the episodes in which a rank is slow. An episode starts with several windows in a row in
 * each of which the rank is ahead of the median by a like ratio, and in whose sum it stands out
 * from the noise. A burst of work, such as a checkpoint, does not meet that.
 */
public final class Stragglers {
  /** A rank's work over that of the median rank. */
  public static final double DEFAULT_RATIO = 1.25;

  public static final Duration DEFAULT_DURATION = Duration.ofSeconds(15);

  private static final int WINDOWS_TO_START = 3;
  private static final int WINDOWS_TO_END = 2;

  /** Between the ratios of the windows that start an episode. */
  private static final double MOST_VARIATION = 3;

  /** Steps that outlast a window leave some windows even, so wider ones are looked at too. */
  private static final long WIDE_WINDOW_MS = 30_000;

  /** Moments within two windows of each other count as one. */
  private static final long TOGETHER_MS = 10_000;

  private final List<WindowWork> windows;
  private final double leastRatio;
  private final long leastMs;

  /** The sums of the windows that may start an episode, by the first of them. */
  private final Map<Integer, WindowWork> starts = new HashMap<>();

  private Stragglers(List<WindowWork> windows, double leastRatio, Duration least) {
    this.windows = windows;
    this.leastRatio = leastRatio;
    leastMs = least.toMillis();
  }

  /** In the order of {@link Straggler#WEIGHTIEST_FIRST}. */
  public static List<Straggler> find(WorkWindows work, double leastRatio, Duration least) {
    return find(work, leastRatio, least, Set.of());
  }

  /** The same, where episodes of some ranks have started before the first window. */
  public static List<Straggler> find(
      WorkWindows work, double leastRatio, Duration given, Set<Integer> started) {
    Duration least = leastDuration(work.loads.status(), given);
    List<Straggler> found = find(work.loads, work.withMixedAsWork, leastRatio, least, started);
    found = joined(found, find(work.loads, work.withMixedAsWaiting, leastRatio, least, started));
    return found.stream().sorted(Straggler.WEIGHTIEST_FIRST).toList();
  }

  /** A push is spread evenly over its span, so a burst in one looks like several slow windows. */
  public static Duration leastDuration(JobStatus status, Duration given) {
    return status.endingSilence().filter(pushes -> pushes.compareTo(given) > 0).orElse(given);
  }

  /**
   * Groups the episodes that began and ended together, and so have one cause, such as a host. The
   * groups, and the episodes in each, are in the order of {@link Straggler#WEIGHTIEST_FIRST}.
   */
  public static List<List<Straggler>> groups(List<Straggler> stragglers) {
    List<List<Straggler>> groups = new ArrayList<>();
    for (List<Straggler> begun : split(stragglers, Straggler::sinceMs)) {
      // The ends of ongoing episodes only say how far each rank is merged.
      groups.addAll(split(begun, one -> one.ongoing() ? Long.MAX_VALUE : one.untilMs()));
    }
    return groups.stream()
        .map(group -> group.stream().sorted(Straggler.WEIGHTIEST_FIRST).toList())
        .sorted(Comparator.comparing(group -> group.get(0), Straggler.WEIGHTIEST_FIRST))
        .toList();
  }

  private static List<List<Straggler>> split(
      List<Straggler> stragglers, ToLongFunction<Straggler> moment) {
    List<Straggler> sorted = stragglers.stream().sorted(Comparator.comparingLong(moment)).toList();
    List<List<Straggler>> parts = new ArrayList<>();
    for (int first = 0, end = 0; first < sorted.size(); first = end) {
      long firstMs = moment.applyAsLong(sorted.get(first));
      while (end < sorted.size() && moment.applyAsLong(sorted.get(end)) - firstMs <= TOGETHER_MS) {
        end++;
      }
      parts.add(sorted.subList(first, end));
    }
    return parts;
  }

  private static List<Straggler> find(
      RankLoads loads,
      List<WindowWork> windows,
      double leastRatio,
      Duration least,
      Set<Integer> started) {
    Stragglers narrow = new Stragglers(windows, leastRatio, least);
    Stragglers wide =
        new Stragglers(WindowWork.widened(windows, WIDE_WINDOW_MS), leastRatio, least);
    List<Straggler> found = new ArrayList<>();
    for (int position = 0; position < loads.ranks().size(); position++) {
      int rank = loads.ranks().get(position).rank();
      boolean isSlow = started.contains(rank);
      found.addAll(
          joined(narrow.episodes(rank, position, isSlow), wide.episodes(rank, position, isSlow)));
    }
    return found;
  }

  /** Takes one of the other episodes in place of those in it, unless they cover a third of it. */
  private static List<Straggler> joined(List<Straggler> preferred, List<Straggler> others) {
    List<Straggler> joined = new ArrayList<>(preferred);
    for (Straggler other : others) {
      long coveredMs = preferred.stream().mapToLong(one -> overlapMs(one, other)).sum();
      if (3 * coveredMs < other.untilMs() - other.sinceMs()) {
        joined.removeIf(one -> overlapMs(one, other) > 0);
        joined.add(other);
      }
    }
    return joined;
  }

  private static long overlapMs(Straggler a, Straggler b) {
    return a.rank() == b.rank() ? a.overlapMs(b) : 0;
  }

  private List<Straggler> episodes(int rank, int position, boolean isSlowAtFirst) {
    List<Straggler> episodes = new ArrayList<>();
    int first = 0;
    while (first < windows.size()) {
      if (!(first == 0 && isSlowAtFirst) && !startsAt(first, position)) {
        first++;
        continue;
      }
      int last = -1;
      int normal = 0;
      for (int at = first; at < windows.size() && normal < WINDOWS_TO_END; at++) {
        double ratio = windows.get(at).ratio(position);
        if (ratio >= shareOfTheWay(0.5)) {
          last = at;
          normal = 0;
        } else if (!Double.isNaN(ratio)) {
          normal++;
        }
      }
      // A rank that was slow at first need not be so by this way of counting.
      boolean isDisproved = last < 0 && normal > 0;
      int end = Math.max(first, last) + 1;
      if (!isDisproved) {
        episodes.add(episode(rank, position, windows.subList(first, end), normal < WINDOWS_TO_END));
      }
      first = end;
    }
    return episodes;
  }

  private boolean startsAt(int first, int position) {
    double lowest = Double.POSITIVE_INFINITY;
    double highest = 0;
    long lengthMs = 0;
    int end = first;
    for (; end - first < WINDOWS_TO_START || lengthMs < leastMs; end++) {
      if (end == windows.size() || !isAhead(windows.get(end), position)) {
        return false;
      }
      lowest = Math.min(lowest, windows.get(end).ratio(position));
      highest = Math.max(highest, windows.get(end).ratio(position));
      lengthMs += windows.get(end).lengthMs();
    }
    List<WindowWork> parts = windows.subList(first, end);
    WindowWork sum = starts.computeIfAbsent(first, unused -> WindowWork.sum(parts));
    return highest <= MOST_VARIATION * lowest
        && sum.ratio(position) >= leastRatio
        && sum.work()[position] > sum.spread().slowAbove();
  }

  private boolean isAhead(WindowWork window, int position) {
    return window.ratio(position) >= shareOfTheWay(0.7);
  }

  /** A ratio between 1 and the least one. */
  private double shareOfTheWay(double share) {
    return 1 + share * (leastRatio - 1);
  }

  private static Straggler episode(int rank, int position, List<WindowWork> slow, boolean ongoing) {
    double work = 0;
    double median = 0;
    double mean = 0;
    for (WindowWork window : slow) {
      if (!Double.isNaN(window.work()[position])) {
        work += window.work()[position];
        median += window.spread().median();
        mean += window.spread().mean();
      }
    }
    return new Straggler(
        rank,
        slow.get(0).span().startMs(),
        slow.get(slow.size() - 1).span().endMs(),
        ongoing,
        work / median,
        work / mean,
        work - median);
  }
}
