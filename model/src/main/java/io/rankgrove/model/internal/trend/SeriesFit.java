package io.rankgrove.model.internal.trend;

import io.rankgrove.model.internal.trend.TrendChange.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Explains one series of values as levels or a drift, with noise and some outliers. */
final class SeriesFit {
  private static final double OUTLIER_DEVIATIONS = 4.5;
  private static final int RUNS_FOR_AN_OUTLIER = 5;

  /** The deviation of normal noise, over the median distance between neighbours. */
  private static final double DEVIATION_PER_DISTANCE = 1.048;

  /** Stands for the rounding errors in values that have no noise. */
  private static final double LEAST_RELATIVE_NOISE = 1e-6;

  private final double[] values;
  private final double[] levels;
  private final List<TrendChange> changes = new ArrayList<>();
  private final List<Integer> outliers = new ArrayList<>();

  /**
   * Noise grows with a value, so logarithms are fitted. Values that are zero at times are a few
   * samples or events each, whose noise is even in their square roots.
   */
  private final boolean logarithmic;

  /**
   * @param values 0 where a run lacks the path
   * @param grain the size of one sample or timer tick; 0 if the values show none
   * @param chance the most that noise may have of giving a change
   */
  SeriesFit(double[] values, double grain, UsualNoise usual, double chance) {
    this.values = values;
    levels = new double[values.length];
    PathPresence presence = PathPresence.of(values, grain, chance);
    int[] runs = presence.measuredRuns();
    // An exact timer leaves a trifle to a path in the runs in which no sample met it.
    double asGoodAsZero =
        Arrays.stream(values).anyMatch(value -> value > grain / 2) ? grain / 10 : 0;
    logarithmic = Arrays.stream(runs).allMatch(run -> values[run] > asGoodAsZero);
    outliers.addAll(presence.exceptions());
    if (runs.length > 0) {
      fit(
          withoutOutliers(
              runs, leastDeviation(runs, grain), logarithmic ? usual : UsualNoise.UNKNOWN),
          chance);
    }
    changes.addAll(presence.changesOf(levels));
    changes.sort(Comparator.comparingInt(TrendChange::run));
    outliers.sort(null);
    changes.removeIf(this::hasHappenedBefore);
  }

  /** A weekly checkpoint in the last run is no news: an earlier outlier was of about that size. */
  private boolean hasHappenedBefore(TrendChange change) {
    return change.run() == values.length - 1
        && outliers.stream()
            .mapToDouble(run -> (values[run] - levels[run]) / change.difference())
            .anyMatch(ratio -> ratio > 0.5 && ratio < 2);
  }

  /** For each run, the value without noise. */
  double[] levels() {
    return levels;
  }

  List<TrendChange> changes() {
    return changes;
  }

  List<Integer> outliers() {
    return outliers;
  }

  /** Of the logarithm around its levels, for a series whose values are all positive. */
  double variance() {
    double squares =
        IntStream.range(0, values.length)
            .filter(run -> !outliers.contains(run))
            .mapToDouble(run -> Math.pow(Math.log(values[run] / levels[run]), 2))
            .sum();
    return squares / Math.max(1, values.length - outliers.size() - changes.size() - 1);
  }

  private void fit(RunPoints points, double chance) {
    StepFit steps = StepFit.significant(points, chance);
    DriftFit drift = DriftFit.of(points);
    if (drift.chance() > chance) {
      take(points, steps);
      return;
    }
    StepFit single = StepFit.single(points);
    StepFit rival = steps.steps() == 0 ? single : steps;
    // Schwarz's criterion: each further step has a place and a size to pay for.
    double price = Math.pow(points.size(), 3.0 * (rival.steps() - 1) / points.size());
    double left = points.floored(drift.squares(), 2);
    if (left < price * points.floored(rival.squares(), 2) && left < single.squares()) {
      take(points, drift);
    } else {
      take(points, rival);
      changes.replaceAll(step -> step.withChanceAtMost(steps.steps() == 0 ? drift.chance() : 1));
    }
  }

  private void take(RunPoints points, StepFit fit) {
    int from = 0;
    for (int step = 0; step <= fit.steps(); step++) {
      int first = fit.edge(step);
      int end = fit.edge(step + 1);
      int run = firstRun(points, fit, step);
      int until = firstRun(points, fit, step + 1);
      double level =
          IntStream.range(first, end)
              .mapToDouble(at -> values[points.place(at)])
              .average()
              .orElse(0);
      Arrays.fill(levels, run, until, level);
      if (step > 0) {
        double before = levels[from];
        boolean confirmed =
            Math.min(first - fit.edge(step - 1), end - first) >= StepFit.RUNS_OF_A_LEVEL;
        Kind kind = before == 0 ? Kind.APPEARS : level == 0 ? Kind.DISAPPEARS : Kind.STEP;
        changes.add(
            new TrendChange(kind, from, run, until, before, level, confirmed, fit.chance(step)));
      }
      from = run;
    }
  }

  /** The first run after a step. An outlier at the step goes with the level that is nearer. */
  private int firstRun(RunPoints points, StepFit fit, int step) {
    if (step == 0 || step > fit.steps()) {
      return step == 0 ? 0 : values.length;
    }
    int first = fit.edge(step);
    double before = points.mean(fit.edge(step - 1), first);
    double after = points.mean(first, fit.edge(step + 1));
    int run = points.place(first);
    while (run - 1 > points.place(first - 1)
        && values[run - 1] != 0
        && (transformed(values[run - 1]) - (before + after) / 2) * (after - before) > 0) {
      run--;
    }
    return run;
  }

  private void take(RunPoints points, DriftFit fit) {
    int start = points.place(fit.start());
    Arrays.setAll(levels, run -> restored(fit.level() + fit.slope() * Math.max(0, run - start)));
    int end = points.place(points.size() - 1) + 1;
    changes.add(
        new TrendChange(
            Kind.DRIFT, 0, start + 1, end, levels[start], levels[end - 1], true, fit.chance()));
  }

  /** A series that repeats a value shows its grain, and may hide noise below that. */
  private double leastDeviation(int[] runs, double grain) {
    double mean = Arrays.stream(runs).mapToDouble(run -> Math.abs(values[run])).average().orElse(0);
    if (!logarithmic) {
      return Math.max(
          Math.sqrt(grain) / 2, LEAST_RELATIVE_NOISE * Math.sqrt(mean) + Double.MIN_NORMAL);
    }
    boolean repeats =
        IntStream.range(1, runs.length).anyMatch(at -> values[runs[at]] == values[runs[at - 1]]);
    return Math.max(repeats ? grain / mean / 2 : 0, LEAST_RELATIVE_NOISE);
  }

  /**
   * An outlier is far from the median of the five runs around it, which follows a step but not one
   * or two odd runs. The last run stays, since it may be the first of a new level.
   */
  private RunPoints withoutOutliers(int[] runs, double leastDeviation, UsualNoise usual) {
    double[] numbers = Arrays.stream(runs).mapToDouble(run -> transformed(values[run])).toArray();
    int count = numbers.length;
    double[] distances = new double[count];
    for (int at = 0; count >= RUNS_FOR_AN_OUTLIER && at < count - 1; at++) {
      int reach = at < 2 || at == count - 2 ? 1 : 2;
      int middle = Math.max(at, 1);
      double[] around = Arrays.copyOfRange(numbers, middle - reach, middle + reach + 1);
      distances[at] = Math.abs(numbers[at] - median(around));
    }
    double far = OUTLIER_DEVIATIONS * Math.max(leastDeviation, robustDeviation(numbers));
    List<Integer> odd =
        IntStream.range(0, count)
            .filter(at -> distances[at] > far)
            .boxed()
            .sorted(Comparator.comparingDouble(at -> -distances[at]))
            .limit(count / RUNS_FOR_AN_OUTLIER)
            .toList();
    odd.forEach(at -> outliers.add(runs[at]));
    int[] kept = IntStream.range(0, count).filter(at -> !odd.contains(at)).toArray();
    return new RunPoints(
        Arrays.stream(kept).map(at -> runs[at]).toArray(),
        Arrays.stream(kept).mapToDouble(at -> numbers[at]).toArray(),
        leastDeviation,
        odd.size(),
        usual);
  }

  /** From the distances between neighbours, so that steps and outliers hardly count. */
  private static double robustDeviation(double[] numbers) {
    double[] distances =
        IntStream.range(1, numbers.length)
            .mapToDouble(at -> Math.abs(numbers[at] - numbers[at - 1]))
            .toArray();
    return distances.length == 0 ? 0 : DEVIATION_PER_DISTANCE * median(distances);
  }

  /** For few numbers, for which sorting is quickest. */
  static double median(double[] numbers) {
    double[] sorted = numbers.clone();
    Arrays.sort(sorted);
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  private double transformed(double value) {
    return logarithmic ? Math.log(value) : Math.copySign(Math.sqrt(Math.abs(value)), value);
  }

  private double restored(double number) {
    return logarithmic ? Math.exp(number) : number * Math.abs(number);
  }
}
