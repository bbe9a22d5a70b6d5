package io.rankgrove.model.internal.assemble;

import io.rankgrove.model.Edge;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.FrameTooLargeException;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Location;
import io.rankgrove.model.frame.RunInfo;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobSnapshot;
import io.rankgrove.model.internal.read.ResolvedRank;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.model.internal.tree.MetricSums;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads a merged job into a frame, selecting and collapsing one rank at a time. */
public final class FrameAssembler {
  private final Scope scope;
  private final Limits limits;
  private final CallTree tree = CallTree.merged();
  private final SortedMap<Location, MetricSums> sums = new TreeMap<>();
  private final Set<Edge> edges = new HashSet<>();
  private long numbersHeld;

  private FrameAssembler(Scope scope, Limits limits) {
    this.scope = scope;
    this.limits = limits;
  }

  /**
   * The frame of a job's rows within a scope, which may be none.
   *
   * @throws FrameTooLargeException as soon as the rows read are past the limit
   */
  public static GraphFrame assemble(JobData job, Scope scope, Limits limits) {
    FrameAssembler assembler = new FrameAssembler(scope, limits);
    try (JobSnapshot snapshot = job.open(scope)) {
      snapshot.forEachRank(assembler.tree, assembler::add);
      return assembler.finish(snapshot);
    }
  }

  private void add(ResolvedRank rank) {
    edges.addAll(rank.edges());
    rank.threads()
        .forEach(
            (thread, cellsByMetric) -> {
              if (scope.thread().orElse(thread) == thread) {
                cellsByMetric.forEach(
                    (metric, cells) -> add(new Location(rank.rank(), thread), metric, cells));
              }
            });
    FrameTooLargeException.check(numbersHeld, limits);
  }

  private void add(Location location, Metric metric, Cells cells) {
    Location target = scope.collapse().apply(location, metric.threadScoped());
    numbersHeld += sums.computeIfAbsent(target, unused -> new MetricSums()).add(metric, cells);
  }

  private GraphFrame finish(JobSnapshot snapshot) {
    SortedMap<Location, Map<Metric, Cells>> cells = new TreeMap<>();
    sums.forEach((location, metricSums) -> cells.put(location, metricSums.totals()));
    sums.clear();
    FrameLayout layout = new FrameLayout(tree, cells, edges);
    MetricNames names = new MetricNames(layout.metrics());
    List<Column> columns = layout.columns(names.shown(), limits);
    JobStatus status = snapshot.status();
    List<String> warnings = new ArrayList<>(status.warnings());
    warnings.addAll(names.warnings());
    JobStatus live = snapshot.live() ? status : null;
    RunInfo run = new RunInfo(status.parameters(), status.metadata(), live, warnings);
    return new GraphFrame(layout.graph(), layout.rows(), columns, run);
  }
}
