package io.rankgrove.model.ranks;

import io.rankgrove.model.JobState;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Message;
import io.rankgrove.model.Node;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobStretch;
import io.rankgrove.model.internal.read.RankLoads;
import io.rankgrove.model.internal.verdict.Straggler;
import io.rankgrove.model.internal.verdict.Stragglers;
import io.rankgrove.model.internal.verdict.TurnTaking;
import io.rankgrove.model.internal.verdict.WorkWindows;
import io.rankgrove.model.ranks.TotalsJudge.Finding;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** What a job's history adds to its verdict: who was slow when, and where. */
final class JobEpisodes {
  private static final int MOST_EPISODES = 20;

  /** Each takes a reading of the history. */
  private static final int EPISODES_WITH_PATHS = 3;

  /** An episode that lasts this share of the time has the path that the totals show. */
  private static final double NEARLY_ALL = 0.9;

  /** The share of the time that past episodes must have cost for their ranks to count as slow. */
  private static final double LEAST_COST = 0.05;

  /** The same for an episode that only the job's end has cut short. */
  private static final double LEAST_FINAL_COST = 0.01;

  /** The same for time that is lost to no rank in particular, which is known less exactly. */
  private static final double LEAST_COST_OF_TURNS = 0.1;

  /** A rank that has cost less than this share of what the costliest has is no cause. */
  private static final double LEAST_OF_COSTLIEST = 0.1;

  private final JobData job;
  private final JobStatus status;
  private final List<Straggler> stragglers;
  private final List<List<Straggler>> groups;
  private final TurnTaking turns;
  private final double seconds;
  private final IntFunction<List<Node>> pathInTotals;
  private final Map<Straggler, List<Node>> paths = new HashMap<>();

  JobEpisodes(
      JobData job,
      JobStatus status,
      Optional<RankLoads> loads,
      IntFunction<List<Node>> pathInTotals) {
    this.pathInTotals = pathInTotals;
    this.job = job;
    this.status = status;
    Optional<WorkWindows> work = loads.map(WorkWindows::new);
    turns = work.map(all -> turnsIn(all, job)).orElse(TurnTaking.NONE);
    stragglers =
        work.map(all -> Stragglers.find(all, Stragglers.DEFAULT_RATIO, Stragglers.DEFAULT_DURATION))
            .map(this::endedWhereOver)
            .orElse(List.of());
    groups = Stragglers.groups(stragglers);
    seconds =
        loads.stream().flatMap(all -> all.windows().stream()).mapToLong(w -> w.lengthMs()).sum()
            / 1e3;
  }

  /** An old stretch has no narrow windows, so the job's newest minutes show the usual waiting. */
  private static TurnTaking turnsIn(WorkWindows work, JobData job) {
    TurnTaking own = TurnTaking.of(work, work);
    if (own.narrowSeconds() == 0 && own.lostSeconds() > 0 && job instanceof JobStretch part) {
      return RankLoads.read(part.whole(), Stretch.last(Duration.ofMinutes(5)))
          .map(newest -> TurnTaking.of(work, new WorkWindows(newest)))
          .orElse(own);
    }
    return own;
  }

  /** An episode that lasts to the end of a past stretch, or of its rank, is not going on. */
  private List<Straggler> endedWhereOver(List<Straggler> found) {
    boolean isPast = job instanceof JobStretch part && part.isPast();
    Set<Integer> gone =
        status.ranks().stream()
            .filter(rank -> rank.failure().isPresent() || (rank.finished() && !isComplete()))
            .map(RankStatus::rank)
            .collect(Collectors.toSet());
    return found.stream()
        .map(one -> isPast || gone.contains(one.rank()) ? one.ended() : one)
        .sorted(Straggler.WEIGHTIEST_FIRST)
        .toList();
  }

  private boolean isComplete() {
    return status.state() == JobState.COMPLETE;
  }

  /** The episodes that may go on, and those of the ranks that have cost the job much. */
  List<Straggler> weighty() {
    Map<Integer, Double> lostByRank = new HashMap<>();
    stragglers.forEach(one -> lostByRank.merge(one.rank(), one.excessSeconds(), Double::sum));
    double most = lostByRank.values().stream().mapToDouble(lost -> lost).max().orElse(0);
    // If the ranks have taken turns all along, the episodes that can still be seen stand for more.
    boolean wanders =
        groups.size() > 1
            && isMuch(turns.lostSeconds(), seconds)
            && isMuch(turns.seenSeconds(), turns.narrowSeconds());
    double leastSeconds = LEAST_COST * (wanders ? turns.narrowSeconds() : seconds);
    double least = Math.min(LEAST_OF_COSTLIEST * most, leastSeconds);
    boolean costly = lostSeconds() >= leastSeconds;
    return stragglers.stream()
        .filter(
            one ->
                (one.ongoing()
                        && (!isComplete() || one.excessSeconds() >= LEAST_FINAL_COST * seconds))
                    || (costly && lostByRank.getOrDefault(one.rank(), 0.0) >= least))
        .toList();
  }

  /** What even totals mean, given that the ranks may have taken turns at being slow. */
  Finding ofEvenTotals() {
    if (!isMuch(turns.lostSeconds(), seconds)) {
      return Finding.BALANCED;
    }
    return Finding.unknown(
        turns.seenSeconds() > turns.hiddenSeconds()
            ? "no rank is slow for long, but the ranks take turns at holding the others up, which costs %.0f%% of the time; ask with %s for a few seconds to see whose turn it is"
            : "the ranks may have taken turns at being slow: they waited for %.0f%% of the time where the history is too coarse to show why; ask with %s for the newest minutes, or look at the job's alerts",
        100 * turns.lostSeconds() / seconds,
        Message.option("last"));
  }

  /** Ranks that start or end a moment apart have not taken turns. */
  private static boolean isMuch(double lostSeconds, double ofSeconds) {
    return lostSeconds >= LEAST_COST_OF_TURNS * ofSeconds
        && lostSeconds >= Stragglers.DEFAULT_DURATION.toSeconds();
  }

  List<Node> pathOf(Straggler straggler) {
    return paths.computeIfAbsent(
        straggler,
        one ->
            (one.untilMs() - one.sinceMs()) / 1e3 >= NEARLY_ALL * seconds
                ? pathInTotals.apply(one.rank())
                : StragglerPaths.of(job, status, one, stragglers));
  }

  List<RankVerdict.Episode> described() {
    List<RankVerdict.Episode> episodes = new ArrayList<>();
    for (List<Straggler> together : groups.subList(0, Math.min(groups.size(), MOST_EPISODES))) {
      Straggler first = together.get(0);
      List<Integer> ranks = together.stream().map(Straggler::rank).distinct().sorted().toList();
      episodes.add(
          new RankVerdict.Episode(
              ranks,
              status.sharedHost(ranks),
              first.sinceMs(),
              first.untilMs(),
              first.ongoing(),
              together.stream().mapToDouble(Straggler::imbalance).max().orElseThrow(),
              episodes.size() < EPISODES_WITH_PATHS
                  ? pathOf(first).stream().map(Node::name).toList()
                  : List.of()));
    }
    return episodes;
  }

  private double lostSeconds() {
    return groups.stream().mapToDouble(together -> together.get(0).excessSeconds()).sum();
  }
}
