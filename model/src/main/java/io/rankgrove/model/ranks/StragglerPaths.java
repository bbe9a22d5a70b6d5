package io.rankgrove.model.ranks;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Internal;
import io.rankgrove.model.Node;
import io.rankgrove.model.internal.assemble.MetricScan;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobStretch;
import io.rankgrove.model.internal.tree.Activities;
import io.rankgrove.model.internal.verdict.Straggler;
import java.util.List;
import java.util.OptionalInt;

/** Finds where a straggler spent its excess, from the paths of its episode alone. */
@Internal
public final class StragglerPaths {
  /** Windows that are this many times as long as an episode tell of other times. */
  private static final int MOST_WIDENING = 4;

  /** A large job's newest windows are this wide, and still tell of a shorter episode. */
  private static final long NARROW_MS = 30_000;

  private StragglerPaths() {}

  /** The names from a root down; empty if the history does not tell. */
  public static List<String> of(JobData job, Straggler straggler) {
    return nodes(job, straggler).stream().map(Node::name).toList();
  }

  static List<Node> nodes(JobData job, Straggler straggler) {
    Interval time = new Interval(straggler.sinceMs(), straggler.untilMs());
    JobStretch part = new JobStretch(job, Stretch.of(time));
    MetricScan scan = new MetricScan(part);
    try {
      OptionalInt node =
          scan.read(
                  null,
                  false,
                  subject ->
                      new WorkTotals(
                          scan.tree(),
                          new Activities(scan.tree()),
                          subject.metric().exclusive(),
                          OptionalInt.of(straggler.rank())))
              .excessNode();
      boolean isOfEpisode =
          part.coverage().time().lengthMs() <= MOST_WIDENING * Math.max(NARROW_MS, time.lengthMs());
      return node.isPresent() && isOfEpisode ? scan.tree().path(node.getAsInt()) : List.of();
    } catch (BadInputException noPaths) {
      return List.of();
    }
  }
}
