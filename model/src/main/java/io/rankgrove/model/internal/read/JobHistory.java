package io.rankgrove.model.internal.read;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Message;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.history.HistoryExtent;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.tree.CallTree;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A stretch of a job, widened to whole windows, as a job whose ranks are the positions of those
 * windows. A position may come once from each partition. Not thread-safe.
 */
public final class JobHistory implements JobData {
  private static final String PARTIAL =
      "files, other cumulative sources, call graphs, very large deltas over long spans and what was merged with history turned off have no history, so their numbers are left out";

  private final JobData job;
  private final Stretch stretch;
  private HistoryExtent extent = HistoryExtent.NONE;
  private List<Interval> windows = List.of();

  public JobHistory(JobData job, Stretch stretch) {
    this.job = job;
    this.stretch = stretch;
  }

  /** Those of the latest {@link #open}, cut to the time that has data. */
  public List<Interval> windows() {
    return windows.stream()
        .map(
            w ->
                new Interval(
                    Math.max(w.startMs(), extent.firstMs()),
                    Math.min(w.endMs(), extent.newestMs())))
        .toList();
  }

  /** The time that the latest {@link #open} covered. */
  public Interval covered() {
    return around(windows());
  }

  /** The width of the latest {@link #open}'s oldest window, which is its widest. */
  public long resolutionMs() {
    return windows.get(0).lengthMs();
  }

  /**
   * The first opening only learns the job's extent. Another is needed beyond the second only if
   * windows were joined across the stretch's start in between.
   */
  @Override
  public JobSnapshot open(Scope scope) {
    Interval opened = Interval.NEVER;
    Interval asked = Interval.NEVER;
    while (true) {
      JobSnapshot snapshot = job.history(opened);
      boolean handedOver = false;
      try {
        extent =
            snapshot.parts().stream()
                .map(part -> part.marks().history())
                .reduce(HistoryExtent.NONE, HistoryExtent::plus);
        requireHistory(snapshot.status());
        asked = asked.equals(Interval.NEVER) ? stretch.within(extent) : asked;
        windows = extent.windows(asked);
        requireWindows(snapshot.status());
        Interval needed = around(windows);
        handedOver = opened.startMs() <= needed.startMs() && needed.endMs() <= opened.endMs();
        if (handedOver) {
          return byPosition(snapshot);
        }
        opened =
            new Interval(
                needed.startMs(),
                asked.endMs() > extent.newestMs() ? Long.MAX_VALUE : needed.endMs());
      } finally {
        if (!handedOver) {
          snapshot.close();
        }
      }
    }
  }

  private void requireHistory(JobStatus status) {
    if (extent.isEmpty()) {
      throw new BadInputException(
          Message.of(
              "job '%s' has no history: only deltas, which recorders send, tell when their time was spent, and a server started with %s drops that",
              status.job(), Message.option("no-history")));
    }
  }

  private void requireWindows(JobStatus status) {
    if (windows.isEmpty()) {
      throw new BadInputException(
          "job '%s' has nothing in that stretch; its history runs from %s to %s"
              .formatted(
                  status.job(),
                  Instant.ofEpochMilli(extent.firstMs()),
                  Instant.ofEpochMilli(extent.newestMs())));
    }
  }

  private JobSnapshot byPosition(JobSnapshot snapshot) {
    List<JobPart> parts =
        snapshot.parts().stream().<JobPart>map(part -> new Positioned(part, windows)).toList();
    JobStatus status = snapshot.status();
    Map<String, String> metadata = new LinkedHashMap<>(status.metadata());
    metadata.put("history_since", Instant.ofEpochMilli(covered().startMs()).toString());
    metadata.put("history_until", Instant.ofEpochMilli(covered().endMs()).toString());
    metadata.put("history_resolution_ms", Long.toString(resolutionMs()));
    if (extent.partial()) {
      metadata.merge(Fragment.WARNING, PARTIAL, (own, ours) -> own + "; " + ours);
    }
    return new JobSnapshot(
        new JobStatus(
            status.job(),
            status.state(),
            status.rankCount(),
            status.ranks(),
            status.missingRanks(),
            status.counters(),
            status.startedMs(),
            status.updatedMs(),
            status.ageMs(),
            status.mergerBehindMs(),
            status.mergedUntilMs(),
            status.parameters(),
            metadata),
        true,
        parts);
  }

  private static Interval around(List<Interval> windows) {
    return new Interval(windows.get(0).startMs(), windows.get(windows.size() - 1).endMs());
  }

  private record Positioned(JobPart part, List<Interval> windows) implements JobPart {
    @Override
    public CallTree dictionary() {
      return part.dictionary();
    }

    @Override
    public PartMarks marks() {
      return part.marks();
    }

    @Override
    public void forEachRank(Consumer<RankCells> action) {
      part.forEachRank(
          stored -> {
            if (around(windows).holds(stored.rank())) {
              Interval start = new Interval(stored.rank() * Interval.TICK_MS, 0);
              int found =
                  Collections.binarySearch(
                      windows, start, Comparator.comparingLong(Interval::startMs));
              action.accept(
                  new RankCells(found < 0 ? -found - 2 : found, stored.entries(), stored.edges()));
            }
          });
    }

    @Override
    public void close() {
      part.close();
    }
  }
}
