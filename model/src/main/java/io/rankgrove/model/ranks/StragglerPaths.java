package io.rankgrove.model.ranks;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Internal;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Node;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.internal.assemble.MetricScan;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobStretch;
import io.rankgrove.model.internal.tree.Activities;
import io.rankgrove.model.internal.verdict.Straggler;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds where a straggler spent its excess, from the paths of its episode alone. */
@Internal
public final class StragglerPaths {
  /** Windows that are this many times as long as an episode tell of other times. */
  private static final int MOST_WIDENING = 4;

  /** A large job's newest windows are this wide, and still tell of a shorter episode. */
  private static final long NARROW_MS = 30_000;

  /** In a larger job, a straggler is compared with a few ranks, which are read one by one. */
  private static final int MOST_RANKS_READ = 16;

  private static final int PEERS = 5;

  private StragglerPaths() {}

  /**
   * The path from a root down; empty if the history does not tell.
   *
   * @param all the job's stragglers, with which this one is not to be compared
   */
  public static List<Node> of(
      JobData job, JobStatus status, Straggler straggler, List<Straggler> all) {
    Interval time = new Interval(straggler.sinceMs(), straggler.untilMs());
    JobStretch part = new JobStretch(job, Stretch.of(time));
    List<Integer> peers = peers(status, straggler, all);
    MetricScan scan =
        peers.isEmpty() ? new MetricScan(part) : MetricScan.ofRank(part, straggler.rank());
    try {
      WorkTotals totals =
          scan.read(
              null,
              false,
              subject ->
                  new WorkTotals(
                      scan.tree(),
                      new Activities(scan.tree()),
                      subject.metric().exclusive(),
                      OptionalInt.of(straggler.rank()),
                      false));
      if (part.coverage().time().lengthMs()
          > MOST_WIDENING * Math.max(NARROW_MS, time.lengthMs())) {
        return List.of();
      }
      peers.forEach(peer -> scan.readRank(peer, totals));
      OptionalInt node = totals.excessNode();
      return node.isPresent() ? scan.tree().path(node.getAsInt()) : List.of();
    } catch (BadInputException noPaths) {
      return List.of();
    }
  }

  /** Spread over the ranks that were not slow then; none if all ranks are to be read. */
  private static List<Integer> peers(JobStatus status, Straggler straggler, List<Straggler> all) {
    Set<Integer> slow = new HashSet<>(Set.of(straggler.rank()));
    all.stream().filter(other -> other.overlapMs(straggler) > 0).forEach(it -> slow.add(it.rank()));
    List<Integer> normal =
        status.ranks().stream()
            .filter(rank -> !slow.contains(rank.rank()) && rank.updatedMs() > straggler.sinceMs())
            .map(RankStatus::rank)
            .toList();
    if (status.ranks().size() <= MOST_RANKS_READ || normal.size() < PEERS) {
      return List.of();
    }
    // The middles of equal parts, since the first and the last rank often have roles of their own.
    return IntStream.range(0, PEERS)
        .mapToObj(i -> normal.get((2 * i + 1) * normal.size() / (2 * PEERS)))
        .toList();
  }
}
