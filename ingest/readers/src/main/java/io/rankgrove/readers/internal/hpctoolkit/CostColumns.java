package io.rankgrove.readers.internal.hpctoolkit;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.readers.internal.FragmentMaker;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes columns of inclusive costs. HPCToolkit's exclusive costs count a line again in its
 * function, so they are not read: a context's own cost is what its children leave, and all add up
 * to the total.
 */
final class CostColumns {
  /** The share of an inclusive value that subtracting its children can leave by rounding. */
  private static final double RESIDUE = 1e-12;

  private static final Pattern UNIT = Pattern.compile(".* \\(([^()]+)\\)");

  /** The metrics to show first, in order of preference. */
  private static final List<String> TIMES =
      List.of("time", "cputime", "realtime", "wallclock", "cycles", "gpuop");

  private CostColumns() {}

  /** The exclusive form of a metric with a name such as {@code CPUTIME (sec)}. */
  static Metric metric(String name) {
    Matcher unit = UNIT.matcher(name);
    return Metric.exclusive(name, unit.matches() ? unit.group(1) : "");
  }

  static List<MetricColumn> columns(Shape tree, Metric exclusive, double[] inclusive) {
    double[] own = inclusive.clone();
    for (int node = own.length - 1; node >= 0; node--) {
      if (Math.abs(own[node]) <= RESIDUE * Math.abs(inclusive[node])) {
        own[node] = 0;
      }
      if (tree.parent(node) >= 0) {
        own[tree.parent(node)] -= inclusive[node];
      }
    }
    return List.of(
        MetricColumn.of(exclusive.partner(), inclusive), MetricColumn.of(exclusive, own));
  }

  static void chooseDefault(Collection<Metric> metrics, FragmentMaker out) {
    TIMES.stream()
        .flatMap(
            time ->
                metrics.stream().filter(m -> m.name().toLowerCase(Locale.ROOT).startsWith(time)))
        .findFirst()
        .ifPresent(time -> out.metadata(Fragment.DEFAULT_METRIC, time.partner().name()));
  }
}
