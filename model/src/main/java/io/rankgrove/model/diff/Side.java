package io.rankgrove.model.diff;

import io.rankgrove.model.internal.base.OrderStatistics;
import io.rankgrove.model.internal.tree.NamePaths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** The runs of one side of a diff, in the diff's paths and unit. */
final class Side {
  private final List<Run> runs = new ArrayList<>();

  /** A median with its spread. */
  record Estimate(double median, double spread) {}

  /** The positions map the diff's path ids to the run's own, or -1. Later ids are not listed. */
  private record Run(RunProfile profile, int[] positions, double factor) {
    double at(double[] numbers, int path) {
      return path < positions.length && positions[path] >= 0
          ? factor * numbers[positions[path]]
          : Double.NaN;
    }
  }

  Side(List<RunProfile> profiles, RunProfile reference, NamePaths paths) {
    for (RunProfile profile : profiles) {
      int[] ids = profile.placeIn(paths);
      int[] positions = new int[paths.size()];
      Arrays.fill(positions, -1);
      IntStream.range(0, ids.length).forEach(i -> positions[ids[i]] = i);
      runs.add(new Run(profile, positions, profile.factorTo(reference)));
    }
  }

  Estimate value(int path) {
    return estimate(run -> run.at(run.profile.paths().values(), path));
  }

  Estimate total() {
    return estimate(run -> run.factor * run.profile.total());
  }

  /** The size of a path's exclusive value, which timemory's joined threads can make negative. */
  double weight(int path) {
    double median = estimate(run -> run.at(run.profile.paths().exclusive(), path)).median;
    return Double.isNaN(median) ? 0 : Math.abs(median);
  }

  /** A run that lacks what others have counts as zero. */
  private Estimate estimate(ToDoubleFunction<Run> number) {
    double[] present = runs.stream().mapToDouble(number).filter(v -> !Double.isNaN(v)).toArray();
    if (present.length == 0) {
      return new Estimate(Double.NaN, Double.NaN);
    }
    OrderStatistics order = new OrderStatistics(present, 0, runs.size() - present.length);
    double median = order.median();
    return new Estimate(median, order.medianDistanceFrom(median));
  }
}
