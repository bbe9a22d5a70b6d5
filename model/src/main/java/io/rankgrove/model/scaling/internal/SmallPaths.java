package io.rankgrove.model.scaling.internal;

import io.rankgrove.model.Combine;
import io.rankgrove.model.scaling.Point;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The paths whose first metric is below a share of the total at every point. */
final class SmallPaths {
  private final BitSet small = new BitSet();

  /** The total is the sum over paths, or for a metric that does not add up, the largest value. */
  SmallPaths(Experiment experiment, Estimator estimator, double percent) {
    if (percent == 0) {
      return;
    }
    Series.Subject metric = experiment.series().get(0).metric();
    List<Series> deciding =
        experiment.series().stream().filter(series -> series.metric().equals(metric)).toList();
    Combine combine = metric.addsUp() ? Combine.SUM : Combine.MAX;
    Map<Point, Double> totals = new HashMap<>();
    for (Series series : deciding) {
      for (Measurement m : series.measurements()) {
        totals.merge(m.point(), Math.abs(estimator.of(m)), combine::apply);
      }
    }
    experiment.series().forEach(series -> small.set(series.path()));
    for (Series series : deciding) {
      for (Measurement m : series.measurements()) {
        double size = Math.abs(estimator.of(m));
        if (size > 0 && 100 * size >= percent * totals.getOrDefault(m.point(), 0.0)) {
          small.clear(series.path());
        }
      }
    }
  }

  boolean contains(int path) {
    return small.get(path);
  }

  int count() {
    return small.cardinality();
  }
}
