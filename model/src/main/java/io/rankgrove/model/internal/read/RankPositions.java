package io.rankgrove.model.internal.read;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.internal.read.PartMarks.OpenRegion;
import io.rankgrove.model.internal.tree.Activities;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Where a job's unfinished ranks are.
 *
 * @param placed those whose main thread has a region open, by rank
 */
public record RankPositions(JobStatus status, List<RankPosition> placed) {
  /** Silence counts up to the job's newest news, so that a killed job still shows its hang. */
  public static RankPositions of(JobSnapshot snapshot, Duration staleAfter) {
    JobStatus status = snapshot.status();
    Set<Integer> finished = Set.copyOf(finished(status));
    List<RankPosition> positions = new ArrayList<>();
    for (JobPart part : snapshot.parts()) {
      Map<Integer, RankPosition.Site> sites = new HashMap<>();
      for (OpenRegion open : part.marks().open()) {
        if (open.thread() == Activities.MAIN_THREAD && !finished.contains(open.rank())) {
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
                  status.updatedMs() - open.heardMs() > staleAfter.toMillis(),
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

  private static List<Integer> finished(JobStatus status) {
    return status.ranks().stream().filter(RankStatus::finished).map(RankStatus::rank).toList();
  }
}
