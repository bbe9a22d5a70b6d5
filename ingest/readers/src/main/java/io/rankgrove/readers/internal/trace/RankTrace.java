package io.rankgrove.readers.internal.trace;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.model.Shape;
import io.rankgrove.model.time.Window;
import io.rankgrove.readers.internal.FragmentMaker;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * Collects the ranges of one rank, in any order, and hands them over with their call trees. Times
 * are nanoseconds from an origin that may be known only at the end. A method that refuses a range
 * gives the cause, and the caller adds the place.
 */
public final class RankTrace {
  /** Stands for a name that the file leaves out. */
  public static final String UNNAMED = "(unnamed)";

  private static final long UNFINISHED = Long.MAX_VALUE;

  private final Metric time;
  private final Limits limits;
  private final Map<Lane, Spans> lanes = new HashMap<>();
  private final Map<Lane, Deque<Integer>> begun = new HashMap<>();
  private final Map<Activity, Activity> activities = new HashMap<>();
  private Window window = Window.NONE;
  private long lastNs = Long.MIN_VALUE;
  private long unfinished;
  private long endsWithoutStart;

  /** The trees show time in the unit that the file has it in. */
  public RankTrace(String unit, double nsPerUnit, Limits limits) {
    time = new Metric("time (inc)", unit, nsPerUnit, true, false, Combine.SUM, false);
    this.limits = limits;
  }

  public void add(Lane lane, String category, String name, long startNs, long endNs) {
    checkRange(name, startNs, endNs);
    spansOf(lane).add(startNs, endNs, activity(category, name));
  }

  /** Adds a range that was still open when the capture ended. */
  public void addUnfinished(Lane lane, String category, String name, long startNs) {
    start(lane, category, name, startNs);
  }

  /** Opens a range that the lane's matching {@link #end} closes. */
  public void begin(Lane lane, String category, String name, long startNs) {
    Deque<Integer> open = begun.computeIfAbsent(lane, unused -> new ArrayDeque<>());
    open.push(start(lane, category, name, startNs));
    limits.check(Limit.DEPTH, open.size(), "the number of open ranges");
  }

  public void end(Lane lane, long endNs) {
    Deque<Integer> open = begun.get(lane);
    if (open == null || open.isEmpty()) {
      endsWithoutStart++;
      return;
    }
    Spans spans = spansOf(lane);
    int span = open.pop();
    checkRange(spans.activity(span).name(), spans.startNs(span), endNs);
    spans.setEnd(span, endNs);
    unfinished--;
  }

  /** States when the capture ran. */
  public void window(long startNs, long endNs) {
    checkRange("the capture", startNs, endNs);
    window = window.hull(new Window(startNs, endNs));
  }

  public boolean isEmpty() {
    return lanes.isEmpty() && window.isEmpty();
  }

  /**
   * Sends the ranges and their trees. It frees the ranges, so it can be called only once.
   *
   * @param originNs the time since the epoch from which the others count
   * @param warning what the reader has to add, or nothing
   */
  public void handOver(int rank, long originNs, String warning, FragmentMaker out) {
    if (!isTime(originNs)) {
      throw new BadInputException(
          "the trace starts at " + originNs + " ns, past the limit of 2^62");
    }
    warn(rank, warning, out);
    out.metadata(Fragment.DEFAULT_METRIC, time.name());
    Window stated =
        window.isEmpty()
            ? Window.NONE
            : new Window(originNs + window.startNs(), originNs + window.endNs());
    if (lanes.isEmpty()) {
      out.add(rank, 0, Shape.EMPTY, List.of());
      out.addRanges(rank, 0, stated, List.of());
    }
    int thread = 0;
    for (Lane lane : lanes.keySet().stream().sorted(Lane.ORDER).toList()) {
      Spans spans = spansOf(lane);
      for (int span = 0; unfinished > 0 && span < spans.size(); span++) {
        spans.setEnd(span, Math.min(spans.endNs(span), lastNs));
      }
      Nesting tree = new Nesting(spans, time, limits);
      out.add(rank, thread, tree.shape(), tree.columns());
      out.addRanges(rank, thread++, stated, spans.toTracks(lane.stream(), originNs));
    }
  }

  private void warn(int rank, String warning, FragmentMaker out) {
    StringJoiner all = new StringJoiner("; ");
    Stream.of(
            warning,
            unfinished == 0 ? "" : "ranges that never end count to the end: " + unfinished,
            endsWithoutStart == 0 ? "" : "ends without a start are left out: " + endsWithoutStart)
        .filter(text -> !text.isEmpty())
        .forEach(all::add);
    if (all.length() > 0) {
      out.metadata(Fragment.WARNING, "in the trace of rank " + rank + ", " + all);
    }
  }

  private int start(Lane lane, String category, String name, long startNs) {
    checkRange(name, startNs, startNs);
    unfinished++;
    return spansOf(lane).add(startNs, UNFINISHED, activity(category, name));
  }

  private void checkRange(String name, long startNs, long endNs) {
    if (endNs < startNs || !isTime(startNs) || !isTime(endNs)) {
      String fault =
          endNs < startNs
              ? "'%1$.60s' ends at %3$d ns, before its start at %2$d ns"
              : "'%.60s' runs from %d to %d ns, past the limit of 2^62";
      throw new BadInputException(fault.formatted(name, startNs, endNs));
    }
    lastNs = Math.max(lastNs, endNs);
  }

  private static boolean isTime(long ns) {
    return -Window.TIME_LIMIT_NS < ns && ns < Window.TIME_LIMIT_NS;
  }

  private Spans spansOf(Lane lane) {
    return lanes.computeIfAbsent(lane, unused -> new Spans());
  }

  private Activity activity(String category, String name) {
    Activity shared = activities.computeIfAbsent(new Activity(category, name), first -> first);
    limits.check(Limit.NODES, activities.size(), "the number of names so far");
    return shared;
  }
}
