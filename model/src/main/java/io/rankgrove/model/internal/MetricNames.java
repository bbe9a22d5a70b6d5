package io.rankgrove.model.internal;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Metric;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Keeps apart the metrics that ranks declared differently under one name. */
public final class MetricNames {
  /**
   * Marks the rows that a table has although all their values are null. NaN in a fragment means
   * absent, so they would otherwise be lost. It gives a frame those rows and is never shown.
   */
  public static final Metric EMPTY_ROW =
      new Metric("_empty_row", "", 1, false, false, Combine.MAX, false);

  private final Map<Metric, Metric> shown = new TreeMap<>(Metric.ORDER);
  private final List<String> warnings = new ArrayList<>();

  public MetricNames(Collection<Metric> metrics) {
    Map<String, List<Metric>> byName =
        metrics.stream()
            .filter(metric -> !metric.equals(EMPTY_ROW))
            .distinct()
            .sorted(Metric.ORDER)
            .collect(Collectors.groupingBy(Metric::name, TreeMap::new, Collectors.toList()));
    byName.forEach(this::name);
  }

  /** Each metric under a name of its own, in a fixed order. */
  public Map<Metric, Metric> shown() {
    return shown;
  }

  public List<String> warnings() {
    return warnings;
  }

  private void name(String name, List<Metric> rivals) {
    if (rivals.size() == 1) {
      shown.put(rivals.get(0), rivals.get(0));
      return;
    }
    boolean unitsDiffer = rivals.stream().map(Metric::unit).distinct().count() == rivals.size();
    String base = Metric.baseName(name);
    List<String> names = new ArrayList<>();
    for (Metric m : rivals) {
      String mark =
          unitsDiffer
              ? m.unit()
              : m.describe()
                  .replaceAll(
                      ", (in|ex)clusive", m.inclusive() == rivals.get(0).inclusive() ? "" : "$0");
      String own = base + " [" + mark + "]" + name.substring(base.length());
      names.add("'" + own + "'");
      shown.put(
          m,
          new Metric(
              own, m.unit(), m.scale(), m.inclusive(), m.threadScoped(), m.combine(), m.ratio()));
    }
    warnings.add(
        "ranks declare '"
            + name
            + "' differently, so it stays apart as "
            + String.join(" and ", names));
  }
}
