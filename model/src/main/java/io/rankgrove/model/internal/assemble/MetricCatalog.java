package io.rankgrove.model.internal.assemble;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Field;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Metric;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.ColumnInfo;
import io.rankgrove.model.frame.GraphBuilder;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Quantity;
import io.rankgrove.model.frame.Rows;
import io.rankgrove.model.frame.RunInfo;
import io.rankgrove.model.internal.read.ResolvedRank;
import io.rankgrove.model.internal.tree.Cells;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The metrics seen in a job so far, found by name as they would be in its frame. */
final class MetricCatalog {
  private final Map<Metric, Boolean> hasLaps = new HashMap<>();

  void add(ResolvedRank rank) {
    for (Map<Metric, Cells> thread : rank.threads().values()) {
      thread.forEach(
          (metric, cells) ->
              hasLaps.merge(metric, cells.fields().containsKey(Field.LAPS), Boolean::logicalOr));
    }
  }

  /** Whether {@link #choose} would succeed. */
  boolean has(@Nullable String name) {
    return !hasLaps.isEmpty()
        && (name == null || emptyFrame(measures(), Map.of()).resolveColumn(name).isPresent());
  }

  /**
   * The named column, or else the default metric in the preferred form if it has that form.
   *
   * @throws BadInputException listing the known columns
   */
  MetricChoice choose(@Nullable String name, boolean preferInclusive, JobStatus status) {
    if (hasLaps.isEmpty()) {
      throw new BadInputException("'" + status.job() + "' has no values to look at");
    }
    Map<String, Measure> measures = measures();
    GraphFrame frame = emptyFrame(measures, status.metadata());
    Column column = name == null ? frame.defaultMetric() : frame.column(name);
    Measure named = requireNonNull(measures.get(column.name()));
    Measure exclusive = form(named, false, measures);
    Measure inclusive = form(named, true, measures);
    Measure preferred = preferInclusive ? inclusive : exclusive;
    return new MetricChoice(
        name == null && preferred != null ? preferred : named,
        exclusive,
        inclusive,
        new MetricNames(hasLaps.keySet()).warnings());
  }

  private static @Nullable Measure form(
      Measure of, boolean inclusive, Map<String, Measure> measures) {
    ColumnInfo info = of.info();
    Measure form =
        info.inclusive() == inclusive
            ? of
            : measures.get(Metric.partnerName(info.name(), info.inclusive()));
    return form != null && form.isAdditive() && form.info().inclusive() == inclusive ? form : null;
  }

  Map<String, Measure> measures() {
    Map<String, Measure> byName = new LinkedHashMap<>();
    for (Map.Entry<Metric, Metric> shown : new MetricNames(hasLaps.keySet()).shown().entrySet()) {
      Metric stored = shown.getKey();
      byName.put(shown.getValue().name(), new Measure(stored, ColumnInfo.of(shown.getValue())));
      if (hasLaps.getOrDefault(stored, false)) {
        ColumnInfo laps = new ColumnInfo(shown.getValue(), Quantity.LAPS);
        byName.putIfAbsent(laps.name(), new Measure(stored, laps));
      }
    }
    return byName;
  }

  private static GraphFrame emptyFrame(
      Map<String, Measure> measures, Map<String, String> metadata) {
    return new GraphFrame(
        new GraphBuilder().build().graph(),
        new Rows(List.of(), new int[] {0}, new int[0]),
        measures.values().stream().map(m -> new Column(m.info(), new double[0])).toList(),
        new RunInfo(Map.of(), metadata, null, List.of()));
  }
}
