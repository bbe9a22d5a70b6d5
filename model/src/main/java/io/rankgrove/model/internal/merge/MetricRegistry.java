package io.rankgrove.model.internal.merge;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.RejectReason;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers a job's metrics and holds each rank to what it first declared. */
final class MetricRegistry {
  private final JobStorage storage;
  private final Limits limits;
  private final Map<Metric, Integer> ids = new HashMap<>();

  /** Those heard from since this was made, which spares their later fragments a read. */
  private final Map<Metric, BitSet> declaringRanks = new HashMap<>();

  MetricRegistry(JobStorage storage, Limits limits) {
    this.storage = storage;
    this.limits = limits;
    storage.metrics().forEach(metric -> ids.put(metric, ids.size()));
  }

  /** The id of each column's metric. Throws before it writes anything. */
  int[] declare(Fragment fragment) {
    int[] metricIds = new int[fragment.columns().size()];
    for (int i = 0; i < metricIds.length; i++) {
      Metric metric = fragment.columns().get(i).metric();
      BitSet ranks = declaringRanks.get(metric);
      if (ranks == null || !ranks.get(fragment.rank())) {
        declareAll(fragment);
      }
      metricIds[i] = idOf(metric);
    }
    return metricIds;
  }

  /** The same for a fragment that may sum up several ranks, and so declares nothing for one. */
  int[] number(Fragment fragment) {
    List<Metric> metrics = fragment.columns().stream().map(MetricColumn::metric).toList();
    addNew(metrics);
    return metrics.stream().mapToInt(this::idOf).toArray();
  }

  int number(Metric metric) {
    addNew(List.of(metric));
    return idOf(metric);
  }

  private void addNew(List<Metric> metrics) {
    List<Metric> newToJob = metrics.stream().filter(m -> !ids.containsKey(m)).toList();
    if (!newToJob.isEmpty()) {
      limits.check(Limit.METRICS, ids.size() + (long) newToJob.size(), "the job's metric count");
    }
    for (Metric metric : newToJob) {
      ids.put(metric, ids.size());
      storage.addMetric(metric);
    }
  }

  private void declareAll(Fragment fragment) {
    BitSet declared = storage.declaredMetrics(fragment.rank());
    List<Metric> metrics = fragment.columns().stream().map(MetricColumn::metric).toList();
    List<Metric> newToRank =
        metrics.stream().filter(m -> !ids.containsKey(m) || !declared.get(idOf(m))).toList();
    if (!newToRank.isEmpty()) {
      checkNames(fragment.rank(), declared, newToRank);
      addNew(newToRank);
      newToRank.forEach(metric -> declared.set(idOf(metric)));
      storage.saveDeclaredMetrics(fragment.rank(), declared);
    }
    metrics.forEach(
        m -> declaringRanks.computeIfAbsent(m, unused -> new BitSet()).set(fragment.rank()));
  }

  private int idOf(Metric metric) {
    return requireNonNull(ids.get(metric));
  }

  private void checkNames(int rank, BitSet declared, List<Metric> newToRank) {
    Map<String, Metric> byName = new HashMap<>();
    declared.stream().mapToObj(storage.metrics()::get).forEach(m -> byName.put(m.name(), m));
    for (Metric metric : newToRank) {
      Metric earlier = byName.get(metric.name());
      if (earlier != null) {
        throw RejectReason.METRIC_REDECLARED.because(
            "rank %d declared metric '%s' as (%s) and now as (%s); keep the first declaration, or"
                + " use another metric or job name",
            rank, metric.name(), earlier.describe(), metric.describe());
      }
    }
  }
}
