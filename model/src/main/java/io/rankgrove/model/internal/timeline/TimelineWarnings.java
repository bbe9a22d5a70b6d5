package io.rankgrove.model.internal.timeline;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Message;
import io.rankgrove.model.internal.base.IntegerSet;
import io.rankgrove.model.internal.merge.CaptureWindow;
import io.rankgrove.model.internal.read.RangeSnapshot;
import io.rankgrove.model.time.Bins;
import io.rankgrove.model.time.RangeSet;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** What a reader must know to trust a timeline: what is coarse, missing or out of place. */
final class TimelineWarnings {
  /** From this share on, a profiler's start-up and shutdown distort the idle time. */
  private static final double WIDE_MARGINS_PERCENT = 25;

  private final RangeSnapshot snapshot;
  private final TimelineQuery.Filter filter;
  private final TimeAxis axis;

  /** The senders whose coarsened ranges reach into the stretch shown. */
  private final List<CaptureWindow> coarse;

  private double observedNs;
  private double marginsNs;
  private boolean someFilteredOut;
  private boolean someChosen;

  TimelineWarnings(RangeSnapshot snapshot, TimelineQuery query, TimeAxis axis) {
    this.snapshot = snapshot;
    this.axis = axis;
    filter = query.filter();
    coarse =
        snapshot.captures().stream()
            .filter(capture -> filter.ranks().test(capture.sender().rank()))
            .filter(capture -> filter.threads().test(capture.sender().thread()))
            .filter(capture -> capture.resolutionNs() > 1)
            .filter(capture -> coarseUntilNs(capture) > axis.startNs - capture.resolutionNs())
            .toList();
  }

  void add(RankRanges rank, RangeSet observed) {
    observedNs += (double) observed.lengthNs();
    marginsNs += (double) rank.gpuMarginsNs(observed);
    someFilteredOut |= rank.isFilteredOut();
    someChosen |= !rank.sentCategories().isEmpty();
  }

  long resolutionNs() {
    return coarse.stream().mapToLong(CaptureWindow::resolutionNs).max().orElse(1);
  }

  List<Message> all() {
    List<Message> warnings = new ArrayList<>();
    snapshot.status().stateWarnings().forEach(text -> warnings.add(Message.text(text)));
    if (!coarse.isEmpty()) {
      long untilNs = coarse.stream().mapToLong(this::coarseUntilNs).max().orElseThrow();
      warnings.add(
          Message.text(
              "up to %s, the ranges of %s are coarsened to a sample every %s at worst, so these numbers are estimates; the limit '%s' sets how many are kept"
                  .formatted(
                      TimeTexts.describe((double) untilNs),
                      IntegerSet.describeRanks(CaptureWindow.ranks(coarse)),
                      TimeTexts.describe((double) resolutionNs()),
                      Limit.RANGES.option())));
    }
    Set<Integer> heard = new HashSet<>(CaptureWindow.ranks(snapshot.captures()));
    List<Integer> silent =
        IntStream.range(0, snapshot.status().rankCount())
            .filter(filter.ranks())
            .filter(rank -> !heard.contains(rank))
            .boxed()
            .toList();
    if (!silent.isEmpty()) {
      warnings.add(Message.text("there are no time ranges of " + IntegerSet.describeRanks(silent)));
    }
    Optional.ofNullable(snapshot.status().metadata().get(Fragment.WARNING))
        .map(Message::text)
        .ifPresent(warnings::add);
    if (axis.isMostlyUnobserved()) {
      warnings.add(
          Message.of(
              "the ranks' observed times lie far apart; if their clocks differ, %s starts each at 0",
              Message.option("align")));
    }
    if (someFilteredOut && !someChosen) {
      warnings.add(
          Message.text(
              "no range is on the chosen threads and streams; a stream has a name like 'device 0 stream 7'"));
    }
    double marginsPercent = Bins.percent(marginsNs, observedNs);
    if (marginsPercent >= WIDE_MARGINS_PERCENT) {
      warnings.add(
          Message.of(
              "%s%% of the time is before a rank's first range or after its last, and counts as idle; %s leaves it out",
              Math.round(marginsPercent), Message.option("trim")));
    }
    return warnings;
  }

  private long coarseUntilNs(CaptureWindow capture) {
    return capture.coarseUntilNs() - axis.zeroNs(capture.sender().rank());
  }
}
