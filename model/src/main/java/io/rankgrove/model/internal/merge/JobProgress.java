package io.rankgrove.model.internal.merge;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobState;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.internal.base.TextMaps;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How far a job has come in some partitions, without reference to the present time.
 *
 * @param declaredRanks the highest rank count that a sender gave, or 0
 */
public record JobProgress(
    PartitionCounters counts,
    int declaredRanks,
    List<RankStatus> ranks,
    Map<String, String> parameters,
    Map<String, String> metadata) {

  public static final JobProgress NONE =
      new JobProgress(PartitionCounters.EMPTY, 0, List.of(), Map.of(), Map.of());

  /** Kept apart until the partitions are added up, where a sender's warning could displace it. */
  private static final String MERGER_WARNING = "rankgrove.warning";

  private static final String COUNT_IS_UNKNOWN =
      "every rank that was heard from has finished, but none knew the rank count, so others may be"
          + " missing; set WORLD_SIZE for the job, or give the count in the program";

  public static JobProgress of(PartitionCounters counts, Collection<SenderLedger> ledgers) {
    Map<Integer, List<SenderLedger>> byRank = new TreeMap<>();
    Map<String, String> parameters = Map.of();
    Map<String, String> metadata = Map.of();
    int declaredRanks = 0;
    for (SenderLedger ledger : ledgers) {
      byRank.computeIfAbsent(ledger.sender.rank(), rank -> new ArrayList<>()).add(ledger);
      parameters = TextMaps.unite(parameters, ledger.parameters);
      metadata = SenderWarnings.unite(metadata, ledger.metadata);
      declaredRanks = Math.max(declaredRanks, ledger.rankCount);
    }
    List<RankStatus> ranks = byRank.values().stream().map(RankStatuses::status).toList();
    return new JobProgress(counts, declaredRanks, ranks, parameters, metadata);
  }

  /** Adds the progress of other partitions, which hold other ranks. */
  public JobProgress plus(JobProgress other) {
    return new JobProgress(
        counts.plus(other.counts),
        Math.max(declaredRanks, other.declaredRanks),
        Stream.concat(ranks.stream(), other.ranks.stream())
            .sorted(Comparator.comparingInt(RankStatus::rank))
            .toList(),
        TextMaps.unite(parameters, other.parameters),
        SenderWarnings.unite(metadata, other.metadata));
  }

  /** With a warning of the merger's own, before any that a sender gave. */
  public JobProgress warned(String warning) {
    Map<String, String> notes = new HashMap<>(metadata);
    notes.put(MERGER_WARNING, warning);
    return new JobProgress(counts, declaredRanks, ranks, parameters, notes);
  }

  public JobStatus status(String job, long nowMs, Duration stallAfter) {
    return status(job, nowMs, Backlog.NONE, stallAfter);
  }

  /** The time for which the merger may be behind does not count as silence. */
  public JobStatus status(String job, long nowMs, Backlog backlog, Duration stallAfter) {
    BitSet heard = new BitSet();
    ranks.forEach(rank -> heard.set(rank.rank()));
    List<Integer> missing =
        IntStream.range(0, declaredRanks).filter(rank -> !heard.get(rank)).boxed().toList();
    // A partition that has only rejected records must not make the data look fresh.
    long updatedMs =
        ranks.stream().mapToLong(RankStatus::updatedMs).max().orElse(counts.updatedMs());
    long ageMs = Math.max(0, nowMs - updatedMs);
    boolean silent = ageMs - backlog.possibleMs() >= stallAfter.toMillis();
    JobState unfinished = silent ? JobState.STALLED : JobState.RUNNING;
    JobState state = unfinished;
    if (ranks.stream().anyMatch(rank -> rank.failure().isPresent())) {
      state = JobState.FAILED;
    } else if (!ranks.isEmpty()
        && missing.isEmpty()
        && ranks.stream().allMatch(RankStatus::finished)) {
      state = JobState.COMPLETE;
    }
    int rankCount = Math.max(declaredRanks, heard.length());
    Map<String, String> shown = SenderWarnings.shown(metadata);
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
        parameters,
        ReservedMetadata.without(shown));
  }
}
