package io.rankgrove.model.internal.read;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Message;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.frame.RunInfo;
import io.rankgrove.model.internal.base.IntegerSet;
import io.rankgrove.model.internal.history.Coverage;
import io.rankgrove.model.internal.history.HistoryExtent;
import io.rankgrove.model.internal.history.HistoryQuery;
import io.rankgrove.model.internal.history.HistoryTable;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.history.Stretch;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * Opens one table of a job's history for a stretch, which it widens to whole windows. The stretch's
 * ends are fixed at the first opening. Not thread-safe.
 */
final class StretchReader {
  private static final String PARTIAL =
      "files, other cumulative sources, call graphs, very large deltas over long spans and what was merged with history turned off have no history, so their numbers are left out";

  /** Ranks times windows, which take 24 bytes each. */
  private static final int MOST_LOADS = 4_000_000;

  private final JobData job;
  private final HistoryTable table;
  private final Stretch stretch;
  private HistoryExtent extent = HistoryExtent.NONE;
  private Interval asked = Interval.NEVER;
  private Interval opened = Interval.NEVER;
  private List<Interval> windows = List.of();
  private boolean isCut;

  StretchReader(JobData job, HistoryTable table, Stretch stretch) {
    this.job = job;
    this.table = table;
    this.stretch = stretch;
  }

  /** Lets the first query ask for the windows that the stretch had in an earlier extent. */
  void expect(JobExtent earlier) {
    if (earlier.history().isEmpty()) {
      return;
    }
    Interval time = stretch.within(earlier.history());
    List<Interval> likely = newestThatFit(earlier.history().windows(table, time), earlier.ranks());
    if (!likely.isEmpty()) {
      opened = toOpen(likely, time, earlier.history());
    }
  }

  /**
   * Unless an extent is expected, the first query only learns the job's. One more is needed only if
   * windows were joined across one of the stretch's ends in between.
   */
  JobSnapshot open(OptionalInt rank) {
    while (true) {
      JobSnapshot snapshot = job.history(new HistoryQuery(table, opened, rank));
      boolean handedOver = false;
      try {
        extent = snapshot.historyExtent();
        findWindows(snapshot.status().job());
        int all = windows.size();
        windows = newestThatFit(windows, snapshot.status().ranks().size());
        isCut = windows.size() < all;
        Interval needed = around(windows);
        handedOver = opened.startMs() <= needed.startMs() && needed.endMs() <= opened.endMs();
        if (handedOver) {
          return new JobSnapshot(described(snapshot.status()), true, snapshot.parts());
        }
        opened = toOpen(windows, asked, extent);
      } finally {
        if (!handedOver) {
          snapshot.close();
        }
      }
    }
  }

  /** This and what follows are of the latest {@link #open}. */
  HistoryExtent extent() {
    return extent;
  }

  /** Cut to the time that has data. */
  List<Interval> windows() {
    return windows.stream()
        .map(
            w ->
                new Interval(
                    Math.max(w.startMs(), Math.max(extent.firstMs(), keptFromMs())),
                    Math.min(w.endMs(), extent.newestMs())))
        .toList();
  }

  Coverage coverage() {
    return new Coverage(around(windows()), windows.get(0).lengthMs());
  }

  /** The position of the window that holds a stored one; negative if that is outside. */
  int positionOf(int number) {
    if (!around(windows).holds(number)) {
      return -1;
    }
    int found =
        Collections.binarySearch(
            windows,
            new Interval(number * Interval.TICK_MS, 0),
            Comparator.comparingLong(Interval::startMs));
    return found < 0 ? -found - 2 : found;
  }

  private void findWindows(String name) {
    if (extent.isEmpty()) {
      throw new NoHistoryException(
          Message.of(
              "job '%s' has no history: only deltas, which recorders send, tell when their time was spent, and a server started with %s drops that",
              name, Message.option("no-history")));
    }
    asked = asked.equals(Interval.NEVER) ? stretch.within(extent) : asked;
    windows = extent.windows(table, asked);
    if (windows.isEmpty()) {
      throw new NoHistoryException(
          Message.of(
              "job '%s' has nothing in that stretch; its history runs from %s to %s",
              name, instant(extent.firstMs()), instant(extent.newestMs())));
    }
    windows =
        extent.windows(table, new Interval(Math.max(asked.startMs(), keptFromMs()), asked.endMs()));
    if (windows.isEmpty()) {
      throw new NoHistoryException(
          Message.of(
              "job '%s' has no history of single ranks in that stretch, since %s; ask for the whole run, or for the stretch's tree summed over ranks",
              name, earlierRelease()));
    }
  }

  /** Loads are read all at once, where the other tables are read in turn. */
  private List<Interval> newestThatFit(List<Interval> all, int ranks) {
    int most = Math.max(1, MOST_LOADS / Math.max(1, ranks));
    return table == HistoryTable.LOADS && all.size() > most
        ? all.subList(all.size() - most, all.size())
        : all;
  }

  /** A stretch that reaches past the data takes in the windows that are added meanwhile. */
  private static Interval toOpen(List<Interval> windows, Interval asked, HistoryExtent extent) {
    Interval needed = around(windows);
    return asked.endMs() > extent.newestMs()
        ? new Interval(needed.startMs(), Long.MAX_VALUE)
        : needed;
  }

  private long keptFromMs() {
    return table == HistoryTable.SUMS ? 0 : extent.ranksFromMs();
  }

  private String earlierRelease() {
    return "an earlier release stored it up to " + instant(extent.ranksFromMs());
  }

  private JobStatus described(JobStatus status) {
    Map<String, String> metadata = new LinkedHashMap<>(status.metadata());
    metadata.putAll(coverage().asMetadata());
    if (table == HistoryTable.PATHS) {
      metadata.put(RunInfo.MISSING_METRICS, "the history of single ranks has only wall-clock time");
      List<Integer> silent =
          status.ranks().stream()
              .filter(rank -> rank.updatedMs() < coverage().time().startMs())
              .map(RankStatus::rank)
              .toList();
      if (!silent.isEmpty()) {
        warn(metadata, "this stretch has no data from " + IntegerSet.describeRanks(silent));
      }
    }
    if (isCut) {
      warn(
          metadata,
          "with so many ranks, only the newest %d windows of the stretch are read"
              .formatted(windows.size()));
    }
    if (extent.partial()) {
      warn(metadata, PARTIAL);
    }
    if (Math.max(0, asked.startMs()) < keptFromMs()) {
      warn(metadata, "the history of single ranks begins later, since " + earlierRelease());
    }
    return status.with(status.job(), status.state(), metadata);
  }

  private static void warn(Map<String, String> metadata, String warning) {
    metadata.merge(Fragment.WARNING, warning, (own, ours) -> own + "; " + ours);
  }

  private static String instant(long epochMs) {
    return Instant.ofEpochMilli(epochMs).toString();
  }

  private static Interval around(List<Interval> windows) {
    return new Interval(windows.get(0).startMs(), windows.get(windows.size() - 1).endMs());
  }
}
