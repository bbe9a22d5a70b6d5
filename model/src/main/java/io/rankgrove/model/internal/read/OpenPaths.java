package io.rankgrove.model.internal.read;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Node;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.Shape;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.read.PartMarks.OpenRegion;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.model.internal.tree.NamePaths;
import io.rankgrove.model.internal.tree.SampledNodes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The threads of a job's unfinished ranks, grouped by the call path that each had open when it last
 * sent. The smallest group comes first, since the rank that hangs a job is the odd one out. The
 * stacks of sampled threads other than the main ones come last.
 *
 * @param outside unfinished ranks that have no region open
 */
public record OpenPaths(
    JobStatus status,
    List<Group> groups,
    List<Integer> outside,
    List<Integer> finished,
    RankPositions positions,
    JobExtent extent) {
  /**
   * The threads on one path that are silent, or those that are not. A thread inside a region sends
   * at every flush, so a silent one has been killed, frozen or cut off.
   *
   * @param sampled whether the path is a sampled stack for any of them
   * @param stayedNs for how long, at least, every one of them has been in one call of it, or for a
   *     sampled stack has been blocked there
   * @param silentMs for how long, at least, each has sent nothing; 0 unless they are stale
   * @param calls of the threads whose recorders describe them, by rank and thread
   */
  public record Group(
      List<String> path,
      boolean sampled,
      List<Integer> ranks,
      int threads,
      long stayedNs,
      long silentMs,
      List<OpenCall> calls) {
    public boolean isOfOtherThreads() {
      return path.get(0).equals(SampledNodes.OTHER_THREADS);
    }
  }

  private record Place(int path, boolean silent) {}

  public static OpenPaths of(JobData job, Duration staleAfter) {
    // Marks come for every rank whatever the scope, and no numbers are wanted.
    try (JobSnapshot snapshot = job.open(Scope.ALL.withoutStatistics().withRank(0))) {
      JobStatus status = snapshot.status();
      List<Integer> finished = ranks(status, RankStatus::finished);
      BitSet placed = new BitSet();
      finished.forEach(placed::set);
      NamePaths paths = new NamePaths();
      BitSet sampled = new BitSet();
      long nowMs = status.mergedUntilMs();
      long quietMs = status.longestQuietMs(staleAfter);
      Map<Place, List<OpenRegion>> byPlace = new HashMap<>();
      for (JobPart part : snapshot.parts()) {
        Map<Integer, Integer> pathIds = new HashMap<>();
        for (OpenRegion open : part.marks().open()) {
          if (!placed.get(open.rank())) {
            int path =
                pathIds.computeIfAbsent(
                    open.node(), node -> intern(part.dictionary(), node, paths));
            if (part.dictionary().node(open.node()).isSampled()) {
              sampled.set(path);
            }
            boolean silent = nowMs - open.heardMs() > quietMs;
            byPlace.computeIfAbsent(new Place(path, silent), unused -> new ArrayList<>()).add(open);
          }
        }
      }
      List<Group> groups =
          byPlace.entrySet().stream()
              .map(same -> group(paths, sampled, same.getKey(), same.getValue(), nowMs))
              .sorted(
                  Comparator.comparing(Group::isOfOtherThreads)
                      .thenComparingInt(group -> group.ranks().size())
                      .thenComparing(group -> group.ranks().get(0))
                      .thenComparing(group -> group.path().toString())
                      .thenComparing(Group::silentMs))
              .toList();
      // A dead worker does not say where the rest of its rank is.
      Set<Integer> stale = Set.copyOf(status.staleRanks(staleAfter));
      for (Group group : groups) {
        group.ranks().stream()
            .filter(rank -> group.silentMs() == 0 || stale.contains(rank))
            .forEach(placed::set);
      }
      return new OpenPaths(
          status,
          groups,
          ranks(status, rank -> !placed.get(rank.rank())),
          finished,
          RankPositions.of(job, snapshot, staleAfter),
          JobExtent.of(snapshot));
    }
  }

  private static Group group(
      NamePaths paths, BitSet sampled, Place place, List<OpenRegion> threads, long nowMs) {
    long heardMs = threads.stream().mapToLong(OpenRegion::heardMs).max().orElseThrow();
    return new Group(
        paths.path(place.path()),
        sampled.get(place.path()),
        threads.stream().map(OpenRegion::rank).distinct().sorted().toList(),
        threads.size(),
        threads.stream().mapToLong(OpenRegion::stayedNs).min().orElseThrow(),
        place.silent() ? nowMs - heardMs : 0,
        threads.stream()
            .filter(open -> !open.call().isEmpty())
            .map(OpenCall::of)
            .filter(OpenCall::saysAnything)
            .sorted(Comparator.comparingInt(OpenCall::rank).thenComparingInt(OpenCall::thread))
            .toList());
  }

  private static int intern(CallTree dictionary, int node, NamePaths paths) {
    int path = Shape.ROOT;
    for (Node step : dictionary.path(node)) {
      path = paths.intern(path, step.name());
    }
    return path;
  }

  private static List<Integer> ranks(JobStatus status, Predicate<RankStatus> wanted) {
    return status.ranks().stream().filter(wanted).map(RankStatus::rank).toList();
  }
}
