package io.rankgrove.model.scaling.internal;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Message;
import io.rankgrove.model.internal.assemble.MetricSurvey;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.model.internal.tree.NamePaths;
import io.rankgrove.model.ranks.Scaling;
import io.rankgrove.model.scaling.Point;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Makes an {@link Experiment} of runs, with only one point's runs open at a time. For one use. */
public final class RunMeasurer {
  private static final long BATCH_VALUES = 8_000_000;

  private final Scaling scaling;
  private final MetricSelection selection;
  private final Limits limits;
  private final long batchValues;
  private final RunMetrics metrics;
  private final CallTree tree = CallTree.merged();
  private final NamePaths paths = new NamePaths();
  private final Map<RunMetrics.Common, SortedMap<Integer, List<Measurement>>> measured =
      new HashMap<>();

  private final RunWarnings runWarnings = new RunWarnings();
  private long valuesKept;

  public RunMeasurer(Scaling scaling, MetricSelection selection, Limits limits) {
    this(scaling, selection, limits, BATCH_VALUES);
  }

  RunMeasurer(Scaling scaling, MetricSelection selection, Limits limits, long batchValues) {
    this.scaling = scaling;
    this.selection = selection;
    this.limits = limits;
    this.batchValues = batchValues;
    metrics = new RunMetrics(selection);
  }

  /**
   * Reads one or more runs.
   *
   * @param parameters those to model over; none for those that vary
   * @throws BadInputException naming the run at fault
   */
  public Experiment measure(List<ScalingRun> runs, List<String> parameters) {
    ExperimentDesign design = new ExperimentDesign(runs, parameters);
    List<Experiment.RunAtPoint> placed = new ArrayList<>();
    design.runsByPoint.forEach(
        (point, repetitions) -> {
          repetitions.forEach(run -> placed.add(new Experiment.RunAtPoint(run.name(), point)));
          pool(point, repetitions);
        });
    List<Series> series = new ArrayList<>();
    for (RunMetrics.Common metric : metrics.all()) {
      measured
          .getOrDefault(metric, Collections.emptySortedMap())
          .forEach((path, points) -> series.add(new Series(path, metric.subject(), points)));
    }
    if (series.isEmpty()) {
      throw new BadInputException(runs.get(0).name() + " and the other runs have no values");
    }
    List<Message> warnings = new ArrayList<>(design.warnings);
    warnings.addAll(runWarnings.messages());
    return new Experiment(
        design.parameters,
        List.copyOf(design.runsByPoint.keySet()),
        placed,
        paths,
        series,
        metrics.others(),
        warnings);
  }

  private void pool(Point point, List<ScalingRun> runs) {
    List<PointPool.Repetition> opened = runs.stream().map(this::open).toList();
    int[] rankCounts =
        opened.stream()
            .mapToInt(run -> ParameterCandidates.rankCountOf(run.job().status()))
            .toArray();
    for (int i = 1; i < rankCounts.length; i++) {
      if (rankCounts[i] != rankCounts[0]) {
        runWarnings.add(
            runs.get(i).name(), "taken as a repetition of a run with another rank count");
      }
    }
    new PointPool(tree, paths, scaling, batchValues, opened)
        .forEachPath(
            (metric, path, values, zeros, repetitions) -> {
              valuesKept += selection.keepsValues() ? values.length + zeros : 1;
              limits.check(Limit.FRAME_VALUES, valuesKept, "the number of measured values");
              measured
                  .computeIfAbsent(metric, unused -> new TreeMap<>())
                  .computeIfAbsent(path, unused -> new ArrayList<>())
                  .add(Measurement.of(point, values, zeros, repetitions, selection.keepsValues()));
            });
  }

  private PointPool.Repetition open(ScalingRun run) {
    MetricSurvey survey = new MetricSurvey(run.data().get());
    Consumer<String> warnings = text -> runWarnings.add(run.name(), text);
    try {
      return new PointPool.Repetition(survey, metrics.of(run.name(), survey, scaling, warnings));
    } catch (BadInputException e) {
      throw e.after("in " + run.name() + ", ");
    }
  }
}
