package io.rankgrove.model.internal;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.Shape;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.PartMarks.OpenRegion;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The threads of a job's unfinished ranks, grouped by the call path that each had open when it last
 * sent. The smallest group comes first, since the rank that hangs a job is the odd one out.
 *
 * @param outside unfinished ranks that have no region open
 */
public record Whereabouts(
    JobStatus status, List<Group> groups, List<Integer> outside, List<Integer> finished) {
  /**
   * The threads on one path.
   *
   * @param stayedNs for how long, at least, every one of them has been in one call of it
   */
  public record Group(List<String> path, List<Integer> ranks, int threads, long stayedNs) {}

  public static Whereabouts of(JobData job) {
    // Marks come for every rank whatever the scope, and no numbers are wanted.
    try (JobSnapshot snapshot = job.open(Scope.ALL.withoutStatistics().withRank(0))) {
      JobStatus status = snapshot.status();
      List<Integer> finished = ranks(status, RankStatus::finished);
      BitSet placed = new BitSet();
      finished.forEach(placed::set);
      NamePaths paths = new NamePaths();
      Map<Integer, List<OpenRegion>> byPath = new HashMap<>();
      for (JobPart part : snapshot.parts()) {
        Map<Integer, Integer> pathIds = new HashMap<>();
        for (OpenRegion open : part.marks().open()) {
          if (!placed.get(open.rank())) {
            int path =
                pathIds.computeIfAbsent(
                    open.node(), node -> intern(part.dictionary(), node, paths));
            byPath.computeIfAbsent(path, unused -> new ArrayList<>()).add(open);
          }
        }
      }
      List<Group> groups =
          byPath.entrySet().stream()
              .map(same -> group(names(paths, same.getKey()), same.getValue()))
              .sorted(
                  Comparator.comparingInt((Group group) -> group.ranks().size())
                      .thenComparing(group -> group.ranks().get(0))
                      .thenComparing(group -> group.path().toString()))
              .toList();
      groups.forEach(group -> group.ranks().forEach(placed::set));
      return new Whereabouts(
          status, groups, ranks(status, rank -> !placed.get(rank.rank())), finished);
    }
  }

  private static Group group(List<String> path, List<OpenRegion> threads) {
    return new Group(
        path,
        threads.stream().map(OpenRegion::rank).distinct().sorted().toList(),
        threads.size(),
        threads.stream().mapToLong(OpenRegion::stayedNs).min().orElseThrow());
  }

  private static int intern(CallTree dictionary, int node, NamePaths paths) {
    Deque<String> names = new ArrayDeque<>();
    for (int at = node; at >= 0; at = dictionary.parent(at)) {
      names.push(dictionary.node(at).name());
    }
    int path = Shape.ROOT;
    for (String name : names) {
      path = paths.intern(path, name);
    }
    return path;
  }

  private static List<String> names(NamePaths paths, int path) {
    Deque<String> names = new ArrayDeque<>();
    for (int at = path; at >= 0; at = paths.parent(at)) {
      names.push(paths.name(at));
    }
    return List.copyOf(names);
  }

  private static List<Integer> ranks(JobStatus status, Predicate<RankStatus> wanted) {
    return status.ranks().stream().filter(wanted).map(RankStatus::rank).toList();
  }
}
