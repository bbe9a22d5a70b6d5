package io.rankgrove.model.internal.read;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Layer;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.read.PartMarks.OpenRegion;
import io.rankgrove.model.internal.tree.Activities;
import io.rankgrove.model.internal.tree.Load;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Where a job's unfinished ranks are.
 *
 * @param placed those whose synchronising thread has a region open, by rank
 */
public record RankPositions(JobStatus status, List<RankPosition> placed) {
  /** Silence counts up to the job's newest news, so that a killed job still shows its hang. */
  public static RankPositions of(JobData job, JobSnapshot snapshot, Duration staleAfter) {
    JobStatus status = snapshot.status();
    long quietMs = status.longestQuietMs(staleAfter);
    Set<Integer> finished = Set.copyOf(finished(status));
    Map<Integer, Integer> threads =
        snapshot.parts().stream().anyMatch(RankPositions::waitsBesideIdleMainThread)
            ? synchronisingThreads(job, snapshot)
            : Map.of();
    List<RankPosition> positions = new ArrayList<>();
    for (JobPart part : snapshot.parts()) {
      Map<Integer, RankPosition.Site> sites = new HashMap<>();
      for (OpenRegion open : part.marks().open()) {
        if (open.thread() == threads.getOrDefault(open.rank(), Activities.MAIN_THREAD)
            && !finished.contains(open.rank())) {
          RankPosition.Site site =
              sites.computeIfAbsent(
                  open.node(), node -> RankPosition.Site.of(part.dictionary().path(node)));
          positions.add(
              new RankPosition(
                  open.rank(),
                  site.path(),
                  site.callName(),
                  site.load(),
                  Duration.ofNanos(open.stayedNs()).toMillis(),
                  open.heardMs(),
                  status.updatedMs() - open.heardMs() > quietMs,
                  OpenCall.of(open)));
        }
      }
    }
    positions.sort(Comparator.comparingInt(RankPosition::rank));
    return new RankPositions(status, positions);
  }

  public List<Integer> finished() {
    return finished(status);
  }

  /** The unfinished ranks that have been heard from, but have no position. */
  public List<Integer> unplaced() {
    BitSet known = new BitSet();
    placed.forEach(position -> known.set(position.rank()));
    return status.ranks().stream()
        .filter(rank -> !rank.finished() && !known.get(rank.rank()))
        .map(RankStatus::rank)
        .toList();
  }

  /** By rank; none if the job has no history. */
  private static Map<Integer, Integer> synchronisingThreads(JobData job, JobSnapshot snapshot) {
    Map<Layer, Long> stayedNs = new HashMap<>();
    snapshot.parts().stream()
        .flatMap(part -> part.marks().open().stream())
        .forEach(open -> stayedNs.put(new Layer(open.rank(), open.thread(), 0), open.stayedNs()));
    try {
      return LoadsReader.read(job, Stretch.WHOLE, JobExtent.of(snapshot), stayedNs).ranks().stream()
          .collect(Collectors.toMap(RankLoads.Rank::rank, RankLoads.Rank::thread));
    } catch (NoHistoryException none) {
      return Map.of();
    }
  }

  /** Only then does it matter which thread synchronises, which takes a reading of the history. */
  private static boolean waitsBesideIdleMainThread(JobPart part) {
    BitSet moving = new BitSet();
    part.marks().open().stream()
        .filter(open -> open.thread() == Activities.MAIN_THREAD && open.stayedNs() == 0)
        .forEach(open -> moving.set(open.rank()));
    return part.marks().open().stream()
        .filter(open -> open.thread() != Activities.MAIN_THREAD && open.stayedNs() > 0)
        .filter(open -> !moving.get(open.rank()))
        .map(OpenRegion::node)
        .distinct()
        .filter(node -> !part.dictionary().node(node).isSampled())
        .anyMatch(
            node -> RankPosition.Site.of(part.dictionary().path(node)).load() == Load.WAITING);
  }

  private static List<Integer> finished(JobStatus status) {
    return status.ranks().stream().filter(RankStatus::finished).map(RankStatus::rank).toList();
  }
}
