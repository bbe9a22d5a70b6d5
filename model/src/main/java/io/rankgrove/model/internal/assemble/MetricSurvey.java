package io.rankgrove.model.internal.assemble;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Metric;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobSnapshot;
import io.rankgrove.model.internal.read.ResolvedRank;
import io.rankgrove.model.internal.tree.CallTree;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which columns a job has, found by a reading that skips its numbers. */
public final class MetricSurvey {
  private final MetricCatalog catalog = new MetricCatalog();
  private final JobData job;
  private final JobStatus status;
  private final boolean live;

  public MetricSurvey(JobData job) {
    this.job = job;
    try (JobSnapshot snapshot = job.open(Scope.ALL.withoutStatistics())) {
      snapshot.forEachRank(CallTree.merged(), metric -> false, catalog::add);
      status = snapshot.status();
      live = snapshot.live();
    }
  }

  public JobStatus status() {
    return status;
  }

  /**
   * The named column, or for null the default metric, exclusive if it has that form.
   *
   * @throws BadInputException listing the known columns
   */
  public MetricScan.Subject choose(@Nullable String name) {
    return new MetricScan.Subject(catalog.choose(name, false, status), status, live);
  }

  /** Each metric once, exclusive if it has that form, and the laps. */
  public List<Measure> all() {
    Map<String, Measure> byName = catalog.measures();
    return byName.values().stream()
        .filter(
            measure ->
                !measure.info().inclusive()
                    || !byName.containsKey(Metric.partnerName(measure.info().name(), true)))
        .toList();
  }

  /** Gives each rank with the numbers of these columns, in the ids of a tree that may grow. */
  public void read(CallTree tree, Collection<Measure> columns, Consumer<ResolvedRank> reader) {
    Set<Metric> wanted = columns.stream().map(Measure::stored).collect(Collectors.toSet());
    try (JobSnapshot snapshot = job.open(Scope.ALL.withoutStatistics())) {
      snapshot.forEachRank(tree, wanted::contains, reader);
    }
  }
}
