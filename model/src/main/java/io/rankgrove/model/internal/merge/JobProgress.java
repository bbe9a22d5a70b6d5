package io.rankgrove.model.internal.merge;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobState;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.internal.base.TextMaps;
import io.rankgrove.model.internal.catalog.JobEdits;
import io.rankgrove.model.internal.catalog.RankTally;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * How far a job has come in some partitions, without reference to the present time.
 *
 * @param declaredRanks the highest rank count that a sender gave, or 0
 * @param ranks ascending; fewer than the tally has once it is {@link #condensed}
 * @param endedMs the latest time at which a sender is known to have run, or 0
 */
public record JobProgress(
    PartitionCounters counts,
    int declaredRanks,
    List<RankStatus> ranks,
    RankTally tally,
    long endedMs,
    Map<String, String> parameters,
    Map<String, String> metadata,
    JobEdits edits) {
  public static final JobProgress NONE =
      new JobProgress(PartitionCounters.EMPTY, 0, List.of(), Map.of(), Map.of());

  /** Kept apart until the partitions are added up, where a sender's warning could displace it. */
  private static final String MERGER_WARNING = "rankgrove.warning";

  private static final String COUNT_IS_UNKNOWN =
      "every rank that was heard from has finished, but none knew the rank count, so others may be"
          + " missing; set WORLD_SIZE for the job, or give the count in the program";

  /** Of a job that nobody has edited, and whose end is unknown. */
  public JobProgress(
      PartitionCounters counts,
      int declaredRanks,
      List<RankStatus> ranks,
      Map<String, String> parameters,
      Map<String, String> metadata) {
    this(counts, declaredRanks, ranks, RankTally.of(ranks), 0, parameters, metadata, JobEdits.NONE);
  }

  public static JobProgress of(PartitionCounters counts, Collection<SenderLedger> ledgers) {
    Map<Integer, List<SenderLedger>> byRank = new TreeMap<>();
    Map<String, String> parameters = Map.of();
    Map<String, String> metadata = Map.of();
    int declaredRanks = 0;
    long endedMs = 0;
    // Release 0.1 stored no start, and the latest arrival stands in. No duration follows from that.
    boolean hasStart = counts.startedMs() != counts.updatedMs();
    for (SenderLedger ledger : ledgers) {
      hasStart |= ledger.startedMs > 0;
      byRank.computeIfAbsent(ledger.sender.rank(), rank -> new ArrayList<>(1)).add(ledger);
      parameters = TextMaps.unite(parameters, ledger.parameters);
      metadata = SenderWarnings.unite(metadata, ledger.metadata);
      declaredRanks = Math.max(declaredRanks, ledger.rankCount);
      endedMs = Math.max(endedMs, ledger.endedMs());
    }
    List<RankStatus> ranks = byRank.values().stream().map(RankStatuses::status).toList();
    return new JobProgress(
        counts,
        declaredRanks,
        ranks,
        RankTally.of(ranks),
        hasStart ? endedMs : 0,
        parameters,
        metadata,
        JobEdits.NONE);
  }

  /** Adds up the progress of one or more partitions, which hold different ranks. */
  public static JobProgress sum(List<JobProgress> parts) {
    JobProgress first = parts.get(0);
    if (parts.size() == 1) {
      return first;
    }
    PartitionCounters counts = PartitionCounters.EMPTY;
    int declaredRanks = 0;
    List<RankStatus> ranks = new ArrayList<>();
    List<RankTally> tallies = new ArrayList<>();
    long endedMs = 0;
    Map<String, String> parameters = first.parameters;
    Map<String, String> metadata = first.metadata;
    JobEdits edits = JobEdits.NONE;
    for (JobProgress part : parts) {
      counts = counts.plus(part.counts);
      declaredRanks = Math.max(declaredRanks, part.declaredRanks);
      ranks.addAll(part.ranks);
      tallies.add(part.tally);
      endedMs = Math.max(endedMs, part.endedMs);
      parameters = TextMaps.unite(parameters, part.parameters);
      metadata = SenderWarnings.unite(metadata, part.metadata);
      edits = edits.latest(part.edits);
    }
    ranks.sort(Comparator.comparingInt(RankStatus::rank));
    return new JobProgress(
        counts,
        declaredRanks,
        Collections.unmodifiableList(ranks),
        RankTally.sum(tallies),
        endedMs,
        parameters,
        metadata,
        edits);
  }

  public JobProgress plus(JobProgress other) {
    return sum(List.of(this, other));
  }

  /**
   * Without the ranks that have ended well in one life. Only the status's list of ranks differs.
   */
  public JobProgress condensed() {
    return withRanks(ranks.stream().filter(rank -> !rank.finished() || rank.lives() > 1).toList());
  }

  /**
   * The {@link #sum} of condensed parts. Unless a rank has failed, the one that was heard last
   * stands for all of a part that still run in their first life, so a list of jobs costs little per
   * rank.
   */
  public static JobProgress sumCondensed(List<JobProgress> parts) {
    List<JobProgress> brief = new ArrayList<>(parts.size());
    for (JobProgress part : parts) {
      List<RankStatus> kept = new ArrayList<>();
      RankStatus heardLast = null;
      for (RankStatus rank : part.ranks) {
        if (rank.failure().isPresent()) {
          return sum(parts);
        } else if (rank.lives() > 1) {
          kept.add(rank);
        } else if (heardLast == null || rank.updatedMs() > heardLast.updatedMs()) {
          heardLast = rank;
        }
      }
      if (heardLast != null) {
        kept.add(heardLast);
        kept.sort(Comparator.comparingInt(RankStatus::rank));
      }
      brief.add(part.withRanks(kept));
    }
    return sum(brief);
  }

  private JobProgress withRanks(List<RankStatus> some) {
    return new JobProgress(
        counts, declaredRanks, some, tally, endedMs, parameters, metadata, edits);
  }

  public JobProgress withEdits(JobEdits given) {
    return new JobProgress(
        counts, declaredRanks, ranks, tally, endedMs, parameters, metadata, given);
  }

  public JobProgress withMetadata(Map<String, String> given) {
    return new JobProgress(counts, declaredRanks, ranks, tally, endedMs, parameters, given, edits);
  }

  /** With a warning of the merger's own, before any that a sender gave. */
  public JobProgress warned(String warning) {
    Map<String, String> notes = new HashMap<>(metadata);
    notes.put(MERGER_WARNING, warning);
    return withMetadata(notes);
  }

  public JobStatus status(String job, long nowMs, Duration stallAfter) {
    return status(job, nowMs, Backlog.NONE, stallAfter);
  }

  /** The time for which the merger may be behind does not count as silence. */
  public JobStatus status(String job, long nowMs, Backlog backlog, Duration stallAfter) {
    BitSet heard = tally.heard();
    List<Integer> missing = tally.missingBelow(declaredRanks);
    // A partition that has only rejected records must not make the data look fresh.
    long updatedMs = heard.isEmpty() ? counts.updatedMs() : tally.updatedMs();
    long ageMs = Math.max(0, nowMs - updatedMs);
    String interval = metadata.getOrDefault(ReservedMetadata.INTERVAL, "");
    boolean silent = ageMs - backlog.possibleMs() >= JobStatus.longestQuietMs(stallAfter, interval);
    JobState sending =
        metadata.containsKey(ReservedMetadata.HUNG) ? JobState.HUNG : JobState.RUNNING;
    JobState unfinished = silent ? JobState.STALLED : sending;
    JobState state = unfinished;
    if (ranks.stream().anyMatch(rank -> rank.failure().isPresent())) {
      state = JobState.FAILED;
    } else if (!heard.isEmpty()
        && missing.isEmpty()
        && ranks.stream().allMatch(RankStatus::finished)) {
      state = JobState.COMPLETE;
    }
    int rankCount = Math.max(declaredRanks, heard.length());
    Map<String, String> shown = SenderWarnings.shown(metadata);
    if (!interval.isEmpty()) {
      shown = TextMaps.unite(shown, Map.of(JobStatus.FLUSH_INTERVAL, interval));
    }
    if (state == JobState.COMPLETE
        && declaredRanks < rankCount
        && metadata.containsKey(Fragment.UNKNOWN_RANK_COUNT)) {
      state = unfinished;
      shown = TextMaps.unite(shown, Map.of(Fragment.WARNING, COUNT_IS_UNKNOWN));
    }
    if (metadata.containsKey(MERGER_WARNING)) {
      shown = new HashMap<>(shown);
      shown.merge(Fragment.WARNING, shown.remove(MERGER_WARNING), (own, ours) -> ours + "; " + own);
    }
    return new JobStatus(
        job,
        state,
        rankCount,
        ranks,
        missing,
        counts.counters(),
        counts.startedMs(),
        updatedMs,
        ageMs,
        backlog.measuredMs(),
        updatedMs + ageMs - backlog.possibleMs(),
        edits.applyTo(parameters),
        ReservedMetadata.without(shown),
        endedMs,
        declaredRanks > 0 && declaredRanks == rankCount,
        edits.isPinned(metadata.containsKey(ReservedMetadata.PINNED)),
        job);
  }
}
