package io.rankgrove.model.ranks;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Node;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.RankLoads;
import io.rankgrove.model.internal.verdict.Straggler;
import io.rankgrove.model.internal.verdict.Stragglers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a job's history adds to its verdict: who was slow when, and where. */
final class JobEpisodes {
  private static final int MOST_EPISODES = 20;

  /** Each takes a reading of the history. */
  private static final int EPISODES_WITH_PATHS = 3;

  /** Episodes whose ends are within two windows of each other have one cause. */
  private static final long TOGETHER_MS = 10_000;

  /** The share of the time that a rank's past episodes must have cost for it to count as slow. */
  private static final double LEAST_COST = 0.05;

  private final JobData job;
  private final List<Straggler> stragglers;
  private final double seconds;
  private final Map<Straggler, List<Node>> paths = new HashMap<>();

  JobEpisodes(JobData job, Optional<RankLoads> loads) {
    this.job = job;
    stragglers =
        loads
            .map(all -> Stragglers.find(all, Stragglers.DEFAULT_RATIO, Stragglers.DEFAULT_DURATION))
            .orElse(List.of());
    seconds =
        loads.stream().flatMap(all -> all.windows().stream()).mapToLong(w -> w.lengthMs()).sum()
            / 1e3;
  }

  /** The ongoing episodes, and the past ones too if together they cost the job much. */
  List<Straggler> weighty() {
    boolean costly = lostSeconds() >= LEAST_COST * seconds;
    return stragglers.stream().filter(one -> one.ongoing() || costly).toList();
  }

  List<Node> pathOf(Straggler straggler) {
    return paths.computeIfAbsent(straggler, one -> StragglerPaths.nodes(job, one));
  }

  List<RankVerdict.Episode> described(JobStatus status) {
    List<RankVerdict.Episode> episodes = new ArrayList<>();
    for (List<Straggler> together : groups()) {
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
    return groups().stream().mapToDouble(together -> together.get(0).excessSeconds()).sum();
  }

  /** In the stragglers' order, so each group's first is its costliest. */
  private List<List<Straggler>> groups() {
    List<List<Straggler>> groups = new ArrayList<>();
    for (Straggler next : stragglers) {
      Optional<List<Straggler>> home =
          groups.stream().filter(group -> coincide(group.get(0), next)).findFirst();
      if (home.isPresent()) {
        home.get().add(next);
      } else if (groups.size() < MOST_EPISODES) {
        groups.add(new ArrayList<>(List.of(next)));
      }
    }
    return groups;
  }

  private static boolean coincide(Straggler a, Straggler b) {
    return a.ongoing() == b.ongoing()
        && Math.abs(a.sinceMs() - b.sinceMs()) <= TOGETHER_MS
        && Math.abs(a.untilMs() - b.untilMs()) <= TOGETHER_MS;
  }
}
