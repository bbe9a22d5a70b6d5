package io.rankgrove.model.internal.read;

import io.rankgrove.model.Field;
import io.rankgrove.model.Layer;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.history.Coverage;
import io.rankgrove.model.internal.history.HistoryQuery;
import io.rankgrove.model.internal.history.HistoryTable;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.tree.MetricSums;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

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

  private @Nullable RankCells addUpWindows(RankCells rank) {
    // A job that turned large has laps only in its earlier windows.
    boolean hasLaps = !reader.extent().large();
    Map<Layer, MetricSums> sums = new TreeMap<>();
    for (RankCells.Entry window : rank.entries()) {
      if (reader.positionOf((int) window.layer().number()) >= 0) {
        // Forms of one metric in one layer would be taken for a pair, and neither be derived.
        long form = window.metric().inclusive() ? 1 : 0;
        sums.computeIfAbsent(
                new Layer(rank.rank(), window.layer().thread(), form), layer -> new MetricSums())
            .add(window.metric(), window.cells().keeping(field -> hasLaps || field == Field.VALUE));
      }
    }
    List<RankCells.Entry> entries = new ArrayList<>();
    sums.forEach(
        (layer, sum) ->
            sum.totals()
                .forEach(
                    (metric, cells) -> entries.add(new RankCells.Entry(layer, metric, cells))));
    return entries.isEmpty() ? null : new RankCells(rank.rank(), entries, Set.of());
  }
}
