package io.rankgrove.model.scaling.internal;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.assemble.Measure;
import io.rankgrove.model.internal.assemble.MetricSurvey;
import io.rankgrove.model.internal.assemble.ValueBatch;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.model.internal.tree.NamePaths;
import io.rankgrove.model.ranks.Scaling;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleConsumer;
import java.util.stream.DoubleStream;

/**
 * Pools the values of one point's repetitions under a scaling rule. Exact medians need all values
 * of a path at once, so the runs are read again for as many batches of paths as it takes.
 */
final class PointPool {
  private final CallTree tree;
  private final NamePaths paths;
  private final Scaling scaling;
  private final long budget;
  private final List<Repetition> repetitions;

  /** How many threads, over all ranks, each repetition has. */
  private final int[] locations;

  record Repetition(MetricSurvey job, List<RunMetrics.Source> columns) {}

  /** Takes a path's values, and how many zeros count besides. */
  @FunctionalInterface
  interface Pooled {
    void accept(RunMetrics.Common metric, int path, double[] values, int zeros, int repetitions);
  }

  /** The budget is a count of values, for all metrics together. */
  PointPool(
      CallTree tree, NamePaths paths, Scaling scaling, long budget, List<Repetition> repetitions) {
    this.tree = tree;
    this.paths = paths;
    this.scaling = scaling;
    this.budget = budget;
    this.repetitions = repetitions;
    locations = new int[repetitions.size()];
  }

  void forEachPath(Pooled action) {
    Map<RunMetrics.Common, Integer> firstPaths = new HashMap<>();
    repetitions.forEach(run -> run.columns.forEach(column -> firstPaths.put(column.metric(), 0)));
    while (!firstPaths.isEmpty()) {
      Map<RunMetrics.Common, ValueBatch<Long>> batches = new HashMap<>();
      firstPaths.forEach(
          (metric, first) ->
              batches.put(
                  metric, new ValueBatch<>(metric.pooled(), first, budget / firstPaths.size())));
      for (int repetition = 0; repetition < repetitions.size(); repetition++) {
        fill(batches, repetition);
      }
      firstPaths.clear();
      batches.forEach(
          (metric, batch) -> {
            handOut(metric, batch, action);
            if (batch.endNode() < paths.size()) {
              firstPaths.put(metric, batch.endNode());
            }
          });
    }
  }

  /** A place has the repetition in its upper half and the location in its lower. */
  private void fill(Map<RunMetrics.Common, ValueBatch<Long>> batches, int repetition) {
    Repetition run = repetitions.get(repetition);
    List<RunMetrics.Source> columns =
        run.columns.stream().filter(column -> batches.containsKey(column.metric())).toList();
    locations[repetition] = 0;
    run.job.read(
        tree,
        columns.stream().map(RunMetrics.Source::own).toList(),
        rank -> {
          for (Map<Metric, Cells> thread : rank.threads().values()) {
            int location = locations[repetition]++;
            for (RunMetrics.Source column : columns) {
              Cells cells = column.own().ofThread(thread);
              if (cells != null) {
                Measure pooled = column.metric().pooled();
                Cells byPath = column.convert(paths.place(tree, cells, pooled.combine()));
                long place =
                    ((long) repetition << Integer.SIZE) + (isSummed(pooled) ? 0 : location);
                requireNonNull(batches.get(column.metric()))
                    .add(place, Map.of(pooled.stored(), byPath));
              }
            }
          }
        });
  }

  /** Whether a repetition's locations can be added up as they pass. */
  private boolean isSummed(Measure pooled) {
    return scaling == Scaling.STRONG && pooled.combine() == Combine.SUM;
  }

  private void handOut(RunMetrics.Common metric, ValueBatch<Long> batch, Pooled action) {
    int[] repetitionOf =
        batch.places().stream().mapToInt(place -> (int) (place >> Integer.SIZE)).toArray();
    BitSet all = new BitSet();
    all.set(0, paths.size());
    batch.forEachNode(
        all,
        (path, values, places) -> {
          DoubleStream.Builder nonZero = DoubleStream.builder();
          int count = 0;
          int rows = 0;
          for (int from = 0, to = 0; from < values.length; from = to, rows++) {
            int repetition = repetitionOf[places[from]];
            while (to < values.length && repetitionOf[places[to]] == repetition) {
              to++;
            }
            double[] row = Arrays.copyOfRange(values, from, to);
            count += contribute(row, locations[repetition], metric.pooled().combine(), nonZero);
          }
          double[] stored = nonZero.build().toArray();
          action.accept(metric, path, stored, count - stored.length, rows);
        });
  }

  /**
   * Passes on those of a repetition's values that count and are not zero, and returns how many
   * count with the zeros. As in Extra-P, a location that did not run the path has zero.
   */
  private int contribute(double[] row, int locations, Combine combine, DoubleConsumer nonZero) {
    double[] counted = row;
    if (scaling == Scaling.STRONG) {
      double start = row.length < locations ? 0 : Double.NaN;
      counted = new double[] {Arrays.stream(row).reduce(start, combine::apply)};
    }
    int passed = 0;
    for (double value : counted) {
      if (value != 0) {
        nonZero.accept(value);
        passed++;
      }
    }
    return switch (scaling) {
      case WEAK -> locations;
      case WEAK_THREADED -> passed == 0 ? locations : passed;
      case STRONG -> 1;
    };
  }
}
