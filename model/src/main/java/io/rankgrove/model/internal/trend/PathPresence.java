package io.rankgrove.model.internal.trend;

import io.rankgrove.model.internal.trend.TrendChange.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * In which runs a path exists. One that comes and goes, as a rarely sampled one does, exists in all
 * of them, and is zero at times.
 */
final class PathPresence {
  /** It may appear, and disappear again. */
  private static final int MOST_CHANGES = 2;

  private static final int RUNS_FOR_AN_EXCEPTION = 8;

  private final double[] values;
  private final boolean[] exists;
  private final double chance;

  /** Whether zeros are values like any other. */
  private final boolean comesAndGoes;

  private PathPresence(double[] values, boolean[] exists, double chance, boolean comesAndGoes) {
    this.values = values;
    this.exists = exists;
    this.chance = chance;
    this.comesAndGoes = comesAndGoes;
  }

  /** The arguments are those of {@link SeriesFit}. */
  static PathPresence of(double[] values, double grain, double mostChance) {
    int count = values.length;
    boolean[] exists = new boolean[count];
    for (int run = 0; run < count; run++) {
      int middle = Math.max(run, 1);
      // One odd run does not count, unless it is the last.
      exists[run] =
          middle >= count - 1
              ? values[run] != 0
              : Arrays.stream(values, middle - 1, middle + 2).filter(v -> v != 0).count() >= 2;
    }
    PathPresence clean = new PathPresence(values, exists, chanceOf(values, exists, grain), false);
    int changes = clean.edges().length - 2;
    if (clean.exceptions().size() <= Math.max(1, count / RUNS_FOR_AN_EXCEPTION)
        && changes <= MOST_CHANGES
        && (changes == 0 || clean.chance <= mostChance)) {
      return clean;
    }
    Arrays.fill(exists, true);
    return new PathPresence(values, exists, 1, true);
  }

  /** Those whose values give the path's level. */
  int[] measuredRuns() {
    return runs().filter(run -> comesAndGoes || (exists[run] && values[run] != 0)).toArray();
  }

  /** The single runs that lack the path among runs that have it, or the reverse. */
  List<Integer> exceptions() {
    return runs()
        .filter(run -> !comesAndGoes && exists[run] == (values[run] == 0))
        .boxed()
        .toList();
  }

  /** Sets the levels to zero where the path does not exist, and gives the changes that makes. */
  List<TrendChange> changesOf(double[] levels) {
    runs().filter(run -> !exists[run]).forEach(run -> levels[run] = 0);
    int[] edges = edges();
    List<TrendChange> changes = new ArrayList<>();
    for (int at = 1; at < edges.length - 1; at++) {
      int run = edges[at];
      changes.add(
          new TrendChange(
              exists[run] ? Kind.APPEARS : Kind.DISAPPEARS,
              edges[at - 1],
              run,
              edges[at + 1],
              levels[run - 1],
              levels[run],
              Math.min(run - edges[at - 1], edges[at + 1] - run) >= StepFit.RUNS_OF_A_LEVEL,
              chance));
    }
    return changes;
  }

  /** Where each stretch with or without the path starts, and then the number of runs. */
  private int[] edges() {
    return IntStream.rangeClosed(0, exists.length)
        .filter(run -> run == 0 || run == exists.length || exists[run] != exists[run - 1])
        .toArray();
  }

  private IntStream runs() {
    return IntStream.range(0, values.length);
  }

  /** That samples which fall evenly on all runs miss a stretch as long as that without the path. */
  private static double chanceOf(double[] values, boolean[] exists, double grain) {
    if (grain == 0) {
      return 0;
    }
    int[] with = IntStream.range(0, exists.length).filter(run -> exists[run]).toArray();
    double samples = Arrays.stream(with).mapToDouble(run -> Math.abs(values[run])).sum() / grain;
    double part = (double) with.length / exists.length;
    return Math.min(1, exists.length * exists.length * Math.pow(part, samples));
  }
}
