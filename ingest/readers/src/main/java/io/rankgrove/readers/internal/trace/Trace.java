package io.rankgrove.readers.internal.trace;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.model.time.Window;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.LeftOut;
import io.rankgrove.readers.internal.StableNames;
import io.rankgrove.readers.internal.calls.StackTree;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Collects the ranges and samples of one file, in any order, and hands them over with their call
 * trees. Times are nanoseconds from an origin that may be known only at the end. A range that
 * cannot be right is left out and counted.
 */
public final class Trace {
  /** Stands for a name that the file leaves out. */
  public static final String UNNAMED = "(unnamed)";

  private static final long UNFINISHED = Long.MAX_VALUE;
  private static final long MINUTE_NS = Duration.ofMinutes(1).toNanos();
  private static final long YEAR_NS = Duration.ofDays(365).toNanos();

  /** So many times its length, and a minute, is no pause within a trace. */
  private static final double LONGEST_PAUSE = 10;

  private final Metric time;
  private final Limits limits;
  private final LeftOut leftOut = new LeftOut();
  private final Map<Lane, Content> lanes = new HashMap<>();
  private final Map<Lane, Integer> operations = new HashMap<>();
  private final Map<RangeKind, RangeKind> kinds = new HashMap<>();
  private Window window = Window.NONE;
  private long firstAfterZeroNs = Long.MAX_VALUE;
  private long lastNs = Long.MIN_VALUE;
  private boolean hasTime;

  private record Content(Spans spans, Pairing pairing, StackTree tree) {}

  /** The trees show time in the unit that the file has it in. */
  public Trace(String unit, double nsPerUnit, Limits limits) {
    time = new Metric("time (inc)", unit, nsPerUnit, true, false, Combine.SUM, false);
    this.limits = limits;
  }

  public void add(Lane lane, String category, String name, long startNs, long endNs) {
    if (admit(name, startNs, endNs)) {
      addSpan(lane, category, name, startNs, endNs);
    }
  }

  /** Adds a range that was still open when the capture ended. */
  public void addUnfinished(Lane lane, String category, String name, long startNs) {
    if (admit(name, startNs, startNs)) {
      addSpan(lane, category, name, startNs, UNFINISHED);
    }
  }

  /** Opens a range that an {@link #end} closes, as {@link Pairing} has it. */
  public void begin(Lane lane, String category, String name, long startNs) {
    if (admit(name, startNs, startNs)) {
      contentOf(lane).pairing.begin(addSpan(lane, category, name, startNs, UNFINISHED));
    }
  }

  /** The name may be empty. */
  public void end(Lane lane, String name, long endNs) {
    if (admit(name, endNs, endNs)) {
      contentOf(lane).pairing.end(operationOf(lane), endNs, kind(lane, "", name));
    }
  }

  /** States when the capture ran. */
  public void window(long startNs, long endNs) {
    if (admit("the capture", startNs, endNs)) {
      window = window.hull(new Window(startNs, endNs));
    }
  }

  /** Takes a thread's samples. Its ranges join the same tree. */
  public StackTree samplesOf(Lane thread) {
    return contentOf(thread).tree;
  }

  /** For the reader to count what it leaves out itself. */
  public LeftOut leftOut() {
    return leftOut;
  }

  public boolean isEmpty() {
    return lanes.isEmpty() && window.isEmpty();
  }

  public Set<Lane> lanes() {
    return Set.copyOf(lanes.keySet());
  }

  public Set<String> processes() {
    return lanes.keySet().stream().map(Lane::process).collect(toSet());
  }

  /**
   * Sends the ranges and their trees. It frees the ranges, so it can be called only once.
   *
   * @param ranks by process; one that is not listed is left out
   * @param originNs the time since the epoch from which the others count
   */
  public void handOver(Map<String, Integer> ranks, long originNs, FragmentMaker out) {
    if (!isTime(originNs)) {
      throw new BadInputException(
          "the trace starts at " + originNs + " ns, past the limit of 2^62");
    }
    lanes.forEach((lane, content) -> complete(content, ranks.containsKey(lane.process())));
    lanes.entrySet().removeIf(lane -> isBlank(lane.getValue()));
    lanes.keySet().removeIf(lane -> !ranks.containsKey(lane.process()));
    SortedSet<Integer> all = new TreeSet<>(ranks.values());
    leftOut.warn(all.size() == 1 ? "the trace of rank " + all.first() : "the trace", out);
    out.metadata(Fragment.DEFAULT_METRIC, defaultMetric().name());
    Window stated =
        window.isEmpty()
            ? Window.NONE
            : new Window(originNs + window.startNs(), originNs + window.endNs());
    Map<Integer, List<Lane>> byRank =
        lanes.keySet().stream()
            .sorted(Lane.ORDER)
            .collect(groupingBy(lane -> requireNonNull(ranks.get(lane.process()))));
    for (int rank : all) {
      List<Lane> own = byRank.getOrDefault(rank, List.of());
      if (own.isEmpty()) {
        out.add(rank, 0, Shape.EMPTY, List.of());
        out.addRanges(rank, 0, stated, List.of());
      }
      for (int thread = 0; thread < own.size(); thread++) {
        Lane lane = own.get(thread);
        Content content = requireNonNull(lanes.remove(lane));
        List<MetricColumn> columns = new ArrayList<>();
        if (content.spans.size() > 0) {
          columns.addAll(new Nesting(content.spans, content.tree).columns(time));
        }
        columns.addAll(content.tree.columns(content.tree.metrics()));
        out.add(rank, thread, content.tree.shape(), columns);
        out.addRanges(rank, thread, stated, content.spans.toTracks(lane.stream(), originNs));
      }
    }
  }

  private void complete(Content content, boolean hasRank) {
    Spans spans = content.spans;
    if (!hasRank) {
      leftOut.count("ranges of processes that are no rank are left out", spans.size());
      leftOut.count(
          "sampled threads of such processes are left out",
          content.tree.metrics().isEmpty() ? 0 : 1);
      return;
    }
    leftOut.count("ends without a start are left out", content.pairing.pair());
    leftOut.count(
        "ranges with the time 0, far from all others, are left out",
        spans.removeIf(span -> lacksTime(spans.startNs(span), spans.endNs(span))));
    for (int span = 0; span < spans.size(); span++) {
      if (spans.endNs(span) == UNFINISHED) {
        leftOut.count("ranges that never end count to the end", 1);
        spans.setEnd(span, lastNs);
      }
      hasTime |= spans.endNs(span) > spans.startNs(span);
    }
  }

  private static boolean isBlank(Content content) {
    return content.spans.size() == 0 && content.tree.metrics().isEmpty();
  }

  /** A profiler writes 0 for a time that it lost, but many a trace does start at 0. */
  private boolean lacksTime(long startNs, long endNs) {
    if (startNs > 0 || firstAfterZeroNs == Long.MAX_VALUE) {
      return false;
    }
    boolean clockRanBefore = firstAfterZeroNs > YEAR_NS || window.startNs() > MINUTE_NS;
    long pauseNs = firstAfterZeroNs - Math.min(endNs, lastNs);
    return clockRanBefore
        || pauseNs > Math.max((double) MINUTE_NS, LONGEST_PAUSE * (lastNs - firstAfterZeroNs));
  }

  private Metric defaultMetric() {
    return hasTime
        ? time
        : lanes.values().stream()
            .flatMap(content -> content.tree.metrics().stream())
            .min(Metric.ORDER)
            .map(Metric::partner)
            .orElse(time);
  }

  private int addSpan(Lane lane, String category, String name, long startNs, long endNs) {
    RangeKind kind = kind(lane, category, name.isEmpty() ? UNNAMED : name);
    return contentOf(lane).spans.add(operationOf(lane), startNs, endNs, kind);
  }

  private boolean admit(String name, long startNs, long endNs) {
    if (endNs < startNs || !isTime(startNs) || !isTime(endNs)) {
      leftOut.count(
          endNs < startNs
              ? "ranges that end before they start are left out"
              : "ranges with a time past the limit of 2^62 ns are left out",
          () -> "'%.60s', from %d to %d ns".formatted(name, startNs, endNs));
      return false;
    }
    lastNs = Math.max(lastNs, endNs);
    if (startNs > 0) {
      firstAfterZeroNs = Math.min(firstAfterZeroNs, startNs);
    }
    return true;
  }

  private static boolean isTime(long ns) {
    return -Window.TIME_LIMIT_NS < ns && ns < Window.TIME_LIMIT_NS;
  }

  private Content contentOf(Lane lane) {
    return lanes.computeIfAbsent(
        lane.kind() == Lane.Kind.ASYNCHRONOUS ? Lane.asynchronous(lane.process()) : lane,
        unused -> {
          Spans spans = new Spans();
          return new Content(spans, new Pairing(spans), new StackTree(limits));
        });
  }

  private int operationOf(Lane lane) {
    return lane.kind() == Lane.Kind.ASYNCHRONOUS
        ? operations.computeIfAbsent(lane, unused -> operations.size())
        : 0;
  }

  /** A step keeps its number, for the timeline. It loses it in the tree. */
  private RangeKind kind(Lane lane, String category, String name) {
    RangeKind written = new RangeKind(category, name, lane.canCall(category));
    RangeKind known = kinds.get(written);
    if (known != null) {
      return known;
    }
    String stable = StableNames.of(name);
    RangeKind kind =
        stable.equals(StableNames.STEP)
            ? written
            : new RangeKind(category, stable, written.canCall());
    RangeKind shared = kinds.computeIfAbsent(kind, first -> first);
    limits.check(Limit.NODES, kinds.size(), "the number of names so far");
    return shared;
  }
}
