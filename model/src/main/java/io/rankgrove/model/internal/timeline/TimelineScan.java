package io.rankgrove.model.internal.timeline;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Message;
import io.rankgrove.model.frame.FrameTooLargeException;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.base.IntegerSet;
import io.rankgrove.model.internal.base.Interruption;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.RangePart;
import io.rankgrove.model.internal.read.RangeSnapshot;
import io.rankgrove.model.internal.timeline.TimelineQuery.Content;
import io.rankgrove.model.time.RangeSet;
import io.rankgrove.model.time.Window;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Works a timeline out with the ranges of one rank in memory at a time. */
public final class TimelineScan {
  private static final Message NARROWING =
      Message.of("with %s", Message.anyOption("category", "rank", "rows", "bins", "last"));

  /** The metadata that the MPI recorder sends. */
  private static final String MPI_VERSION = "mpi.version";

  private final RangeSnapshot snapshot;
  private final TimelineQuery query;
  private final Limits limits;
  private final TimeAxis axis;
  private final NavigableMap<Integer, RankGroup> groups = new TreeMap<>();
  private final CategoryTracker tracker;
  private final TimelineWarnings warnings;
  private final SortedMap<Integer, Timeline.RankSummary> summary = new TreeMap<>();
  private final List<Timeline.United> united = new ArrayList<>();
  private long unitedRanges;

  private TimelineScan(RangeSnapshot snapshot, TimelineQuery query, Limits limits, TimeAxis axis) {
    this.snapshot = snapshot;
    this.query = query;
    this.limits = limits;
    this.axis = axis;
    tracker = new CategoryTracker(query);
    warnings = new TimelineWarnings(snapshot, query, axis);
  }

  /**
   * Answers a query.
   *
   * @throws BadInputException if the job has no such ranges, or the answer is past a limit
   */
  public static Timeline of(JobData job, TimelineQuery query, Limits limits) {
    Map<Integer, Window> extents = query.axis().trimmed() ? extents(job, query) : Map.of();
    try (RangeSnapshot snapshot = job.ranges(query.filter().scope())) {
      SortedMap<Integer, RangeSet> windows = TimeAxis.windows(snapshot.captures());
      if (windows.values().stream().allMatch(window -> window.size() == 0)) {
        throw noRanges(snapshot.live());
      }
      if (!extents.isEmpty()) {
        windows.replaceAll(
            (rank, window) ->
                window.overlap(RangeSet.of(List.of(extents.getOrDefault(rank, Window.NONE)))));
      }
      List<Integer> all = List.copyOf(windows.keySet());
      List<Integer> ranks = all.stream().filter(query.filter().ranks()::test).toList();
      if (ranks.isEmpty()) {
        throw new BadInputException(
            Message.of(
                "%s chooses none of those with time ranges: %s",
                Message.option("rank"), IntegerSet.describeRanks(all)));
      }
      return new TimelineScan(snapshot, query, limits, new TimeAxis(windows, query.axis()))
          .run(ranks);
    }
  }

  private static BadInputException noRanges(boolean live) {
    return new BadInputException(
            live
                ? "the job has no time ranges; set RANKGROVE_RANGES where it runs, or ingest a trace"
                : "the source has no time ranges; they come from Chrome traces and Nsight Systems exports")
        .forOption("source");
  }

  private static Map<Integer, Window> extents(JobData job, TimelineQuery query) {
    Map<Integer, Window> extents = new HashMap<>();
    try (RangeSnapshot snapshot = job.ranges(Scope.ALL)) {
      snapshot.forEachRank(
          (rank, blocks) ->
              extents.put(rank, new RankRanges(blocks, query, Window.NONE, false).extent()));
    }
    extents.values().removeIf(Window::isEmpty);
    return extents;
  }

  private Timeline run(List<Integer> ranks) {
    if (query.content() == Content.COVERAGE || query.content() == Content.LOAD) {
      group(ranks);
    }
    snapshot.forEachRank(
        (rank, blocks) -> {
          if (query.filter().ranks().test(rank)) {
            add(rank, blocks);
          }
        });
    ranks.stream().filter(rank -> !summary.containsKey(rank)).forEach(rank -> add(rank, List.of()));

    List<String> categories = tracker.shown();
    Map<String, Integer> order = new HashMap<>();
    categories.forEach(category -> order.put(category, order.size()));
    united.sort(
        Comparator.comparingInt(Timeline.United::rank)
            .thenComparingInt(set -> order.getOrDefault(set.category(), 0)));
    return new Timeline(
        snapshot.status(),
        snapshot.live(),
        axis.originNs,
        axis.startNs,
        axis.endNs,
        axis.bins.widthNs(),
        axis.bins.count(),
        warnings.resolutionNs(),
        categories,
        categories.stream()
            .flatMap(name -> groups.values().stream().map(g -> g.row(name)))
            .toList(),
        united,
        List.copyOf(summary.values()),
        Stream.concat(warnings.all().stream(), tracker.warnings().stream().map(Message::text))
            .toList());
  }

  private void group(List<Integer> ranks) {
    int size = (ranks.size() - 1) / query.mostRows() + 1;
    checkSize((long) ((ranks.size() - 1) / size + 1) * axis.bins.count());
    for (int first = 0; first < ranks.size(); first += size) {
      int last = Math.min(first + size, ranks.size()) - 1;
      groups.put(
          ranks.get(first), new RankGroup(ranks.get(first), ranks.get(last), axis.bins.count()));
    }
  }

  private void add(int rank, List<RangePart.Block> blocks) {
    RangeSet observed = axis.observed(rank);
    boolean wrapsMpi = snapshot.status().metadata().containsKey(MPI_VERSION);
    RankRanges ranges = new RankRanges(blocks, query, observed.extent(), wrapsMpi);
    summary.put(rank, ranges.summary(rank, observed, axis.zeroNs(rank)));
    warnings.add(ranges, observed);
    checkSize((long) groups.size() * tracker.add(ranges) * axis.bins.count());
    if (query.content() == Content.NONE) {
      return;
    }
    if (!groups.isEmpty()) {
      groupOf(rank).observe(coverage(rank, observed));
    }
    for (String category : ranges.shownCategories()) {
      Interruption.check();
      RangeSet union = ranges.union(category).overlap(observed);
      if (query.content() == Content.LOAD) {
        double[] load = axis.bins(rank).loadNs(ranges.tracks(category), observed);
        groupOf(rank).add(category, load, union.lengthNs());
      } else {
        add(rank, category, union);
      }
    }
    for (List<String> overlap : query.overlaps()) {
      add(rank, TimelineQuery.nameOf(overlap), ranges.overlap(overlap).overlap(observed));
    }
  }

  private void add(int rank, String category, RangeSet set) {
    if (query.content() == Content.RANGES) {
      unitedRanges += set.size();
      checkSize(2 * unitedRanges);
      united.add(new Timeline.United(rank, category, set, axis.zeroNs(rank)));
    } else {
      groupOf(rank).add(category, coverage(rank, set), set.lengthNs());
    }
  }

  private double[] coverage(int rank, RangeSet set) {
    return Arrays.stream(axis.bins(rank).coveredNs(set)).asDoubleStream().toArray();
  }

  private RankGroup groupOf(int rank) {
    return groups.floorEntry(rank).getValue();
  }

  private void checkSize(long numbers) {
    FrameTooLargeException.check(numbers, limits, "the timeline", NARROWING);
  }
}
