package io.rankgrove.model.internal.trend;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** What the paths of a group show together of the noise in each. */
final class GroupNoise {
  private static final int FEWEST_WITNESSES = 3;
  private static final int MOST_WITNESSES = 50;

  private final double[] factors;
  private final double grain;
  private final SeriesFit shared;
  private final UsualNoise usual;

  /**
   * @param chance the most that noise may have of passing for a change of most paths
   */
  GroupNoise(List<PathSeries> series, int runs, double chance) {
    // A caller repeats its callees' steps, which would count them several times.
    Set<Integer> callers = series.stream().map(PathSeries::caller).collect(Collectors.toSet());
    List<double[]> paths =
        IntStream.range(0, series.size())
            .filter(at -> !callers.contains(at))
            .mapToObj(series::get)
            .sorted(Comparator.comparingDouble(one -> -one.share()))
            .map(PathSeries::values)
            .toList();
    grain = grain(paths);
    double[] speed = typicalCourse(paths, runs);
    // A lasting change of most paths is no noise, and stays in their values.
    shared = new SeriesFit(speed, 0, UsualNoise.UNKNOWN, chance);
    factors =
        IntStream.range(0, runs).mapToDouble(run -> speed[run] / shared.levels()[run]).toArray();
    double[] variances =
        paths.stream()
            .filter(GroupNoise::isAlwaysThere)
            .map(values -> new SeriesFit(without(values), grain, UsualNoise.UNKNOWN, chance))
            .mapToDouble(SeriesFit::variance)
            .filter(variance -> variance > 0)
            .toArray();
    usual = UsualNoise.of(variances, runs);
  }

  /** The course of the typical path, whose level is about 1. */
  SeriesFit shared() {
    return shared;
  }

  SeriesFit fit(double[] values, double chance) {
    return new SeriesFit(without(values), grain, usual, chance);
  }

  /**
   * The values without the noise that all paths of a run share, as on a slow or busy node. A path
   * that does not follow the others, such as a sleep, keeps its own.
   */
  private double[] without(double[] values) {
    double[] calmed =
        IntStream.range(0, values.length).mapToDouble(run -> values[run] / factors[run]).toArray();
    return roughness(calmed) < roughness(values) ? calmed : values;
  }

  private static boolean isAlwaysThere(double[] values) {
    return Arrays.stream(values).allMatch(value -> value > 0);
  }

  private static double roughness(double[] values) {
    return IntStream.range(1, values.length)
        .filter(run -> values[run] > 0 && values[run - 1] > 0)
        .mapToDouble(run -> Math.abs(Math.log(values[run] / values[run - 1])))
        .sum();
  }

  /** For each run, the median over the largest paths of their value over their usual one. */
  private static double[] typicalCourse(List<double[]> paths, int runs) {
    List<double[]> witnesses =
        paths.stream()
            .filter(GroupNoise::isAlwaysThere)
            .limit(MOST_WITNESSES)
            .map(
                values -> {
                  double median = SeriesFit.median(values);
                  return Arrays.stream(values).map(value -> value / median).toArray();
                })
            .toList();
    return IntStream.range(0, runs)
        .mapToDouble(
            run ->
                witnesses.size() < FEWEST_WITNESSES
                    ? 1
                    : SeriesFit.median(witnesses.stream().mapToDouble(one -> one[run]).toArray()))
        .toArray();
  }

  /**
   * Coarse values leave a level for one run and return to exactly that level, which is zero for a
   * path that was sampled once. That must happen to several paths, and not in the same runs, as it
   * does to the callees of a weekly checkpoint.
   */
  private static double grain(List<double[]> paths) {
    DoubleStream.Builder heights = DoubleStream.builder();
    Set<BitSet> patterns = new HashSet<>();
    for (double[] values : paths) {
      BitSet pattern = new BitSet();
      for (int run = 1; run < values.length - 1; run++) {
        if (values[run - 1] == values[run + 1] && values[run] != values[run - 1]) {
          heights.add(Math.abs(values[run] - values[run - 1]));
          pattern.set(run);
        }
      }
      if (!pattern.isEmpty()) {
        patterns.add(pattern);
      }
    }
    return patterns.size() < FEWEST_WITNESSES ? 0 : SeriesFit.median(heights.build().toArray());
  }
}
