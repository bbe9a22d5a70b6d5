package io.rankgrove.merge.internal.topology;

import io.rankgrove.model.Hashes;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.internal.assemble.MetricNames;
import io.rankgrove.model.internal.assemble.TreeGraphs;
import io.rankgrove.model.internal.base.TextMaps;
import io.rankgrove.model.internal.merge.ReservedMetadata;
import io.rankgrove.model.internal.names.JobSelector;
import io.rankgrove.model.internal.summary.RankMoments;
import io.rankgrove.model.internal.summary.RankMoments.Moment;
import io.rankgrove.model.internal.summary.TreeSummary;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.schemas.MergedTree;
import io.rankgrove.schemas.MergedTree.Measure;
import io.rankgrove.schemas.MergedTree.MergedCall;
import io.rankgrove.schemas.MergedTree.MergedMetric;
import io.rankgrove.schemas.MergedTree.MergedPath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Turns the summary of all partitions into the record that consumers see. */
final class MergedTreeMaker {
  private MergedTreeMaker() {}

  static MergedTree make(JobStatus status, TreeSummary summary, long version, long nowMs) {
    MetricNames names = new MetricNames(summary.moments().keySet());
    Map<MergedMetric, RankMoments> metrics = new LinkedHashMap<>();
    names
        .shown()
        .forEach(
            (metric, shown) ->
                metrics.put(
                    new MergedMetric(shown.name(), shown.unit(), shown.inclusive()),
                    summary.moments().get(metric)));
    CallTree tree = summary.tree();
    long[] pathIds = new long[tree.size()];
    for (int id = 0; id < tree.size(); id++) {
      pathIds[id] = Hashes.ofPath(pathId(pathIds, tree.parent(id)), tree.node(id));
    }
    List<MergedPath> paths =
        Arrays.stream(inPreOrder(tree))
            .mapToObj(
                id ->
                    new MergedPath(
                        pathIds[id],
                        pathId(pathIds, tree.parent(id)),
                        tree.node(id),
                        measures(metrics, id)))
            .toList();
    List<MergedCall> calls =
        summary.edges().stream()
            .map(edge -> new MergedCall(pathId(pathIds, edge.caller()), pathIds[edge.callee()]))
            .sorted(
                Comparator.comparingLong(MergedCall::callerId)
                    .thenComparingLong(MergedCall::calleeId))
            .toList();
    return new MergedTree(
        status.job(),
        version,
        status.state(),
        status.rankCount(),
        status.missingRanks(),
        status.updatedMs(),
        nowMs,
        status.parameters(),
        metadata(status),
        Stream.concat(status.warnings().stream(), names.warnings().stream()).toList(),
        List.copyOf(metrics.keySet()),
        paths,
        calls);
  }

  /** A consumer tells the latest run of a name by its start. */
  private static Map<String, String> metadata(JobStatus status) {
    return JobSelector.namesRuns(status.job())
        ? TextMaps.unite(
            status.metadata(), Map.of(ReservedMetadata.STARTED, "" + status.startedMs()))
        : status.metadata();
  }

  private static long pathId(long[] pathIds, int id) {
    return id < 0 ? MergedTree.NO_PARENT : pathIds[id];
  }

  private static int[] inPreOrder(CallTree tree) {
    BitSet all = new BitSet();
    all.set(0, tree.size());
    int[] positions = TreeGraphs.of(tree, all, List.of()).ids();
    int[] ids = new int[positions.length];
    for (int id = 0; id < ids.length; id++) {
      ids[positions[id]] = id;
    }
    return ids;
  }

  private static List<Measure> measures(Map<MergedMetric, RankMoments> metrics, int id) {
    List<Measure> measures = new ArrayList<>(metrics.size());
    metrics.forEach(
        (metric, across) -> {
          if (across.has(id)) {
            measures.add(
                new Measure(
                    metric,
                    (int) across.get(id, Moment.RANKS),
                    across.total(id),
                    across.get(id, Moment.MEAN),
                    across.deviation(id),
                    across.get(id, Moment.MIN),
                    (int) across.get(id, Moment.MIN_RANK),
                    across.get(id, Moment.MAX),
                    (int) across.get(id, Moment.MAX_RANK),
                    across.get(id, Moment.LAPS)));
          }
        });
    return measures;
  }
}
