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
  private StragglerPaths() {}

  /** The names from a root down; empty if the history does not tell. */
  public static List<String> of(JobData job, Straggler straggler) {
    return nodes(job, straggler).stream().map(Node::name).toList();
  }

  static List<Node> nodes(JobData job, Straggler straggler) {
    Interval time = new Interval(straggler.sinceMs(), straggler.untilMs());
    MetricScan scan = new MetricScan(new JobStretch(job, Stretch.of(time)));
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
      return node.isPresent() ? scan.tree().path(node.getAsInt()) : List.of();
    } catch (BadInputException noPaths) {
      return List.of();
    }
  }
}
