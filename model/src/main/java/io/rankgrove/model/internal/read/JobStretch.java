package io.rankgrove.model.internal.read;

import io.rankgrove.model.Field;
import io.rankgrove.model.Layer;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.history.Coverage;
import io.rankgrove.model.internal.history.HistoryQuery;
import io.rankgrove.model.internal.history.HistoryTable;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.tree.MetricSums;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * A job with only the time that each rank and thread spent in a stretch, which is widened to whole
 * windows. Not thread-safe.
 */
public final class JobStretch implements StretchData {
  private final JobData job;
  private final Stretch stretch;
  private final StretchReader reader;

  public JobStretch(JobData job, Stretch stretch) {
    this.job = job;
    this.stretch = stretch;
    reader = new StretchReader(job, HistoryTable.PATHS, stretch);
  }

  @Override
  public Coverage coverage() {
    return reader.coverage();
  }

  public JobData whole() {
    return job;
  }

  /** Whether the job had newer data than this stretch when it was last opened. */
  public boolean isPast() {
    return coverage().time().endMs() < reader.extent().newestMs();
  }

  /** Throws {@link BadInputException}, with the reason, if the job has no such history. */
  @Override
  public JobSnapshot open(Scope scope) {
    return MappedPart.each(reader.open(scope.rank()), this::addUpWindows);
  }

  /** The whole job's, of which {@link RankLoads} reads no more than this stretch. */
  @Override
  public JobSnapshot history(HistoryQuery query) {
    return job.history(query);
  }

  @Override
  public Stretch stretch() {
    return stretch;
  }

  private void addUpWindows(JobPart part, Consumer<RankCells> action) {
    NavigableMap<Layer, MetricSums> ofRank = new TreeMap<>();
    part.forEachRank(
        portion -> {
          if (!ofRank.isEmpty() && ofRank.firstKey().rank() != portion.rank()) {
            handOver(ofRank, action);
          }
          portion.entries().forEach(window -> add(window, ofRank));
        });
    handOver(ofRank, action);
  }

  private void add(RankCells.Entry window, Map<Layer, MetricSums> sums) {
    Layer stored = window.layer();
    if (reader.positionOf((int) stored.number()) >= 0) {
      // A job that turned large has laps only in its earlier windows.
      boolean hasLaps = !reader.extent().large();
      // Forms of one metric in one layer would be taken for a pair, and neither be derived.
      long form = window.metric().inclusive() ? 1 : 0;
      sums.computeIfAbsent(
              new Layer(stored.rank(), stored.thread(), form), layer -> new MetricSums())
          .add(window.metric(), window.cells().keeping(field -> hasLaps || field == Field.VALUE));
    }
  }

  private static void handOver(Map<Layer, MetricSums> sums, Consumer<RankCells> action) {
    RankGatherer rank = new RankGatherer(action);
    sums.forEach((layer, sum) -> sum.totals().forEach((m, cells) -> rank.add(layer, m, cells)));
    sums.clear();
    rank.finish();
  }
}
