package io.rankgrove.model.internal.alerts;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.internal.names.JobSelector;
import io.rankgrove.model.internal.read.OpenPaths;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds the ranks of one job that should have been heard from. Not thread-safe. */
final class SilentRanks {

  private final Duration after;
  private long[] heardMs = {};
  private long[] lastGapMs = {};

  /** The less of the last two gaps, since one of them may have been a silence. */
  private long[] intervalMs = {};

  SilentRanks(Duration after) {
    this.after = after;
  }

  /** Ascending. It must be given every look, from which it learns how often each rank sends. */
  List<RankStatus> among(OpenPaths where) {
    JobStatus status = where.status();
    learnIntervals(status);
    Set<Integer> stale = new HashSet<>(status.staleRanks(after));
    // The recorders, whose jobs are runs, send nothing while a rank is in no region.
    if (JobSelector.namesRuns(status.job())) {
      where.outside().forEach(stale::remove);
    }
    return status.ranks().stream()
        .filter(rank -> stale.contains(rank.rank()))
        .filter(
            rank ->
                status.mergedUntilMs() - rank.updatedMs()
                    > JobStatus.INTERVALS_MISSED * intervalOf(rank, status))
        .toList();
  }

  /**
   * Until a gap of the rank has been seen, the job's mean time between a rank's records stands in.
   */
  private long intervalOf(RankStatus rank, JobStatus status) {
    if (intervalMs[rank.rank()] > 0 || status.startedMs() == 0) {
      return intervalMs[rank.rank()];
    }
    long recordsPerRank = Math.max(1, status.counters().applied() / status.ranks().size());
    return (rank.updatedMs() - status.startedMs()) / recordsPerRank;
  }

  private void learnIntervals(JobStatus status) {
    if (heardMs.length < status.rankCount()) {
      heardMs = Arrays.copyOf(heardMs, status.rankCount());
      lastGapMs = Arrays.copyOf(lastGapMs, status.rankCount());
      intervalMs = Arrays.copyOf(intervalMs, status.rankCount());
    }
    for (RankStatus rank : status.ranks()) {
      int at = rank.rank();
      if (heardMs[at] > 0 && rank.updatedMs() > heardMs[at]) {
        long gapMs = rank.updatedMs() - heardMs[at];
        intervalMs[at] = lastGapMs[at] == 0 ? gapMs : Math.min(gapMs, lastGapMs[at]);
        lastGapMs[at] = gapMs;
      }
      heardMs[at] = rank.updatedMs();
    }
  }
}
