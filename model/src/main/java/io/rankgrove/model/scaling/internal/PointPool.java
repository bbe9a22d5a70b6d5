package io.rankgrove.model.scaling.internal;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.CallTree;
import io.rankgrove.model.internal.Cells;
import io.rankgrove.model.internal.MetricSurvey;
import io.rankgrove.model.internal.NamePaths;
import io.rankgrove.model.internal.ValueBatch;
import io.rankgrove.model.ranks.Scaling;
import io.rankgrove.model.internal.Measure;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Pools the values of one point's repetitions under a scaling rule. Exact medians need all values of
 * a path at once, so the runs are read again for as many batches of paths as it takes.
 */
final class PointPool {
  private final CallTree tree;
  private final NamePaths paths;
  private final Scaling scaling;
  private final long room;
  private final List<Repetition> repetitions;

  /** How many threads, over all ranks, each repetition has. */
  private final int[] locations;

  record Repetition(MetricSurvey job, List<RunMetrics.Source> columns) {}

  /** Takes a path's values, and how many zeros count besides. */
  @FunctionalInterface
  interface Pooled {
    void accept(RunMetrics.Common metric, int path, double[] values, int zeros, int repetitions);
  }

  /** The room is a count of numbers for all metrics together. */
  PointPool(
      CallTree tree, NamePaths paths, Scaling scaling, long room, List<Repetition> repetitions) {
    this.tree = tree;
    this.paths = paths;
    this.scaling = scaling;
    this.room = room;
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
              batches.put(metric, new ValueBatch<>(metric.pooled(), first, room / firstPaths.size())));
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
            long place =
                ((long) repetition << Integer.SIZE) + (scaling == Scaling.STRONG ? 0 : location);
            for (RunMetrics.Source column : columns) {
              Cells cells = column.own().ofThread(thread);
              if (cells != null) {
                Measure pooled = column.metric().pooled();
                Cells byPath = column.convert(paths.place(tree, cells, pooled.combine()));
                requireNonNull(batches.get(column.metric()))
                    .add(place, Map.of(pooled.stored(), byPath));
              }
            }
          }
        });
  }

  private void handOut(RunMetrics.Common metric, ValueBatch<Long> batch, Pooled action) {
    int[] repetitionOf =
        batch.places().stream().mapToInt(place -> (int) (place >> Integer.SIZE)).toArray();
    BitSet all = new BitSet();
    all.set(0, paths.size());
    batch.forEachNode(
        all,
        (path, values, places) -> {
          int[] present = new int[locations.length];
          int[] nonZero = new int[locations.length];
          for (int i = 0; i < values.length; i++) {
            present[repetitionOf[places[i]]]++;
            nonZero[repetitionOf[places[i]]] += values[i] == 0 ? 0 : 1;
          }
          int zeros = 0;
          int rows = 0;
          for (int repetition = 0; repetition < locations.length; repetition++) {
            if (present[repetition] > 0) {
              zeros += counted(locations[repetition], nonZero[repetition]) - nonZero[repetition];
              rows++;
            }
          }
          double[] others = Arrays.stream(values).filter(value -> value != 0).toArray();
          action.accept(metric, path, others, zeros, rows);
        });
  }

  /** How many values a repetition that has the path contributes. */
  private int counted(int all, int nonZero) {
    return switch (scaling) {
      case WEAK -> all;
      case WEAK_THREADED -> nonZero == 0 ? all : nonZero;
      case STRONG -> 1;
    };
  }
}
