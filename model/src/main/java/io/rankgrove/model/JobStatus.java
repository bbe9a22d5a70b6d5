package io.rankgrove.model;

import io.rankgrove.model.internal.base.IntegerSet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A job's state at one moment.
 *
 * @param rankCount as declared, and at least one more than the highest rank heard from
 * @param ranks those heard from, ascending
 * @param missingRanks declared but not heard from, ascending
 * @param updatedMs when the latest fragment arrived, since the epoch
 * @param ageMs the time since then
 */
public record JobStatus(
    String job,
    JobState state,
    int rankCount,
    List<RankStatus> ranks,
    List<Integer> missingRanks,
    Counters counters,
    long updatedMs,
    long ageMs,
    Map<String, String> parameters,
    Map<String, String> metadata) {
  @Internal
  public JobStatus {}

  /** The ranks whose values are the sum of several lives. */
  public List<Integer> ranksWithSeveralLives() {
    return ranks.stream().filter(rank -> rank.lives() > 1).map(RankStatus::rank).toList();
  }

  /** The unfinished ranks from which nothing has come for longer than this. */
  public List<Integer> staleRanks(Duration quiet) {
    long sinceMs = updatedMs + ageMs - quiet.toMillis();
    return ranks.stream()
        .filter(rank -> !rank.finished() && rank.updatedMs() < sinceMs)
        .map(RankStatus::rank)
        .toList();
  }

  /** What a reader of this job's numbers must know to trust them, a sentence each. */
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    if (!missingRanks.isEmpty()) {
      warnings.add("no data from " + IntegerSet.describeRanks(missingRanks));
    }
    List<Integer> restarted = ranksWithSeveralLives();
    if (!restarted.isEmpty()) {
      warnings.add(
          "several lives are added up on "
              + IntegerSet.describeRanks(restarted)
              + " (a restart, or two runs under one name)");
    }
    if (metadata.containsKey(Fragment.WARNING)) {
      warnings.add(metadata.get(Fragment.WARNING));
    }
    return warnings;
  }
}
