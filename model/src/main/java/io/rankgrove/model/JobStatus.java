package io.rankgrove.model;

import io.rankgrove.model.internal.base.IntegerSet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A job's state at one moment.
 *
 * @param rankCount as declared, and at least one more than the highest rank heard from
 * @param ranks those heard from, ascending
 * @param missingRanks declared but not heard from, ascending
 * @param startedMs when its first process started, since the epoch; else the earliest start or
 *     arrival of a fragment. Only news of an earlier start changes it. 0 if unknown.
 * @param updatedMs when the latest fragment arrived, since the epoch
 * @param ageMs the time since then
 * @param mergerBehindMs how long the oldest record of any job had been waiting to be merged at the
 *     last measurement; 0 while the merger keeps up
 * @param mergedUntilMs the time, since the epoch, up to which all that has arrived is known to be
 *     merged
 * @param endedMs the latest time at which it is known to have run, since the epoch; 0 if unknown,
 *     as for profile files
 * @param rankCountKnown false while further ranks may exist, since no sender gave their count
 * @param pinned whether it is kept from expiring
 * @param sentAs the name under which its data was sent, which differs once it is renamed
 */
public record JobStatus(
    String job,
    JobState state,
    int rankCount,
    List<RankStatus> ranks,
    List<Integer> missingRanks,
    Counters counters,
    long startedMs,
    long updatedMs,
    long ageMs,
    long mergerBehindMs,
    long mergedUntilMs,
    Map<String, String> parameters,
    Map<String, String> metadata,
    long endedMs,
    boolean rankCountKnown,
    boolean pinned,
    String sentAs) {
  /** By how much the clocks of two hosts are allowed to differ. */
  private static final long CLOCK_SKEW_MS = 2_000;

  private static final int PUSHES_MISSED = 3;

  /** An agent's first push may be shorter than its later ones. */
  private static final long LEAST_PUSH_INTERVAL_SEC = 10;

  /** From this lag of the merger on, users are told of it. */
  @Internal public static final long NOTABLE_LAG_MS = 5_000;

  /** The metadata that shows the interval which the job's senders have declared. */
  @Internal public static final String FLUSH_INTERVAL = "flush_interval_ms";

  /** A rank that sends seldom is late only after so many of its own intervals. */
  @Internal public static final int INTERVALS_MISSED = 2;

  @Internal
  public JobStatus {
    Duration silence = endingSilence(metadata).orElse(null);
    if (silence != null) {
      long endedBeforeMs = mergedUntilMs - silence.toMillis();
      ranks = ranks.stream().map(rank -> rank.endedIfQuietSince(endedBeforeMs)).toList();
      boolean haveEnded = missingRanks.isEmpty() && ranks.stream().allMatch(RankStatus::finished);
      if (state == JobState.RUNNING || state == JobState.STALLED) {
        state = haveEnded ? JobState.COMPLETE : missingRanks.isEmpty() ? JobState.RUNNING : state;
      }
    }
    rankCountKnown |= state == JobState.COMPLETE;
  }

  /** Whether its ranks are profiling agents, which start and stop at any time. */
  @Internal
  public boolean isPushed() {
    return endingSilence().isPresent();
  }

  /**
   * For a pushed job, whose agents send no ending: the silence after which a rank counts as
   * finished. Until then it is not stale. Empty for other jobs.
   */
  @Internal
  public Optional<Duration> endingSilence() {
    return endingSilence(metadata);
  }

  private static Optional<Duration> endingSilence(Map<String, String> metadata) {
    return Optional.ofNullable(metadata.get(Fragment.PUSH_INTERVAL))
        .filter(text -> text.matches("\\d{1,12}"))
        .map(text -> Math.max(Long.parseLong(text), LEAST_PUSH_INTERVAL_SEC))
        .map(seconds -> Duration.ofSeconds(PUSHES_MISSED * seconds));
  }

  /** How long it ran, or has run so far. Empty if that is unknown. */
  public Optional<Duration> duration() {
    return startedMs > 0 && endedMs >= startedMs
        ? Optional.of(Duration.ofMillis(endedMs - startedMs))
        : Optional.empty();
  }

  /**
   * The failure that came first, and so caused those of the ranks that the launcher then ended. A
   * SIGTERM on one host yields to another failure that a different host dates just after it.
   */
  public Optional<RankFailure> failure() {
    BinaryOperator<RankFailure> earlier = BinaryOperator.minBy(byTime(0));
    Map<String, RankFailure> firstByHost = new HashMap<>();
    for (RankStatus rank : ranks) {
      rank.failure().ifPresent(failure -> firstByHost.merge(rank.host(), failure, earlier));
    }
    return firstByHost.values().stream().min(byTime(CLOCK_SKEW_MS));
  }

  /** Every rank that has said that it died, ascending. */
  public List<Integer> failedRanks() {
    return ranksThat(rank -> rank.failure().isPresent());
  }

  /** The ranks whose values are the sum of several lives. */
  public List<Integer> ranksWithSeveralLives() {
    return ranksThat(rank -> rank.lives() > 1);
  }

  /** The host of all of these ranks; empty if they have several or none. */
  @Internal
  public String sharedHost(List<Integer> some) {
    Set<Integer> wanted = Set.copyOf(some);
    List<String> hosts =
        ranks.stream()
            .filter(rank -> wanted.contains(rank.rank()))
            .map(RankStatus::host)
            .distinct()
            .toList();
    return hosts.size() == 1 ? hosts.get(0) : "";
  }

  /**
   * The ranks that have not ended, and had been quiet for longer at {@link #mergedUntilMs}. A job
   * that has declared its flush interval may be quiet for two of those.
   */
  public List<Integer> staleRanks(Duration quiet) {
    long sinceMs = mergedUntilMs - longestQuietMs(quiet);
    return ranksThat(rank -> !hasEnded(rank) && rank.updatedMs() < sinceMs);
  }

  /** For how long a rank may be quiet: as given, or longer if the job flushes less often. */
  @Internal
  public long longestQuietMs(Duration quiet) {
    return longestQuietMs(endingSilence().orElse(quiet), metadata.getOrDefault(FLUSH_INTERVAL, ""));
  }

  /** The same for an interval as a sender gave it. One that is no number says nothing. */
  @Internal
  public static long longestQuietMs(Duration quiet, String intervalMs) {
    boolean isKnown = !intervalMs.isEmpty() && intervalMs.matches("\\d{1,9}");
    return Math.max(quiet.toMillis(), isKnown ? INTERVALS_MISSED * Long.parseLong(intervalMs) : 0);
  }

  /** What a reader of this job's numbers must know to trust them, a sentence each. */
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>(stateWarnings());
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

  /** The warnings that hold for every view of the job: that it failed, or that data is waiting. */
  @Internal
  public List<String> stateWarnings() {
    List<String> warnings = new ArrayList<>();
    failure().map(this::explain).ifPresent(warnings::add);
    if (state.isSending() && mergerBehindMs >= NOTABLE_LAG_MS) {
      warnings.add(
          "the merger is %s s behind, so newer data of this job may still be waiting"
              .formatted(mergerBehindMs / 1_000));
    }
    return warnings;
  }

  /** A running job as hung, with the reason as a warning. Any other state says more, and stays. */
  @Internal
  public JobStatus hung(String reason) {
    if (state != JobState.RUNNING) {
      return this;
    }
    Map<String, String> warned = new TreeMap<>(metadata);
    warned.merge(Fragment.WARNING, reason, (own, ours) -> ours + "; " + own);
    return with(job, JobState.HUNG, Collections.unmodifiableMap(warned));
  }

  /** The same with another name, state or metadata. */
  @Internal
  public JobStatus with(String name, JobState newState, Map<String, String> newMetadata) {
    return new JobStatus(
        name,
        newState,
        rankCount,
        ranks,
        missingRanks,
        counters,
        startedMs,
        updatedMs,
        ageMs,
        mergerBehindMs,
        mergedUntilMs,
        parameters,
        newMetadata,
        endedMs,
        rankCountKnown,
        pinned,
        sentAs);
  }

  /** The sentence on this job's {@link #failure}. */
  @Internal
  public String explain(RankFailure first) {
    StringBuilder text = new StringBuilder("the job failed: ").append(first.describe());
    List<Integer> others = failedRanks().stream().filter(rank -> rank != first.rank()).toList();
    if (!others.isEmpty()) {
      text.append("; ").append(IntegerSet.describeRanks(others)).append(" died after it");
    }
    List<Integer> silent =
        Stream.concat(ranksThat(rank -> !hasEnded(rank)).stream(), missingRanks.stream())
            .sorted()
            .toList();
    if (first.isTermination() && !silent.isEmpty()) {
      text.append("; no ending is known of ")
          .append(IntegerSet.describeRanks(silent))
          .append(", where a SIGKILL, as for lack of memory, may have come first");
    }
    return text.toString();
  }

  private static Comparator<RankFailure> byTime(long terminationDelayMs) {
    return Comparator.comparingLong(
            (RankFailure it) -> it.timeMs() + (it.isTermination() ? terminationDelayMs : 0))
        .thenComparing(RankFailure::isTermination)
        .thenComparingInt(RankFailure::rank);
  }

  private static boolean hasEnded(RankStatus rank) {
    return rank.finished() || rank.failure().isPresent();
  }

  private List<Integer> ranksThat(Predicate<RankStatus> wanted) {
    return ranks.stream().filter(wanted).map(RankStatus::rank).toList();
  }
}
