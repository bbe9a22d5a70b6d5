package io.rankgrove.model.internal.assemble;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Metric;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Gives each metric a name that no other metric has, and no column of the index. */
public final class MetricNames {
  /**
   * Marks the rows that a table has although all their values are null. NaN in a fragment means
   * absent, so they would otherwise be lost. It gives a frame those rows and is never shown.
   */
  public static final Metric EMPTY_ROW =
      new Metric("_empty_row", "", 1, false, false, Combine.MAX, false);

  private static final String WITHHELD_UNIT = "_withheld";

  private static final Set<String> INDEX_COLUMNS =
      Set.of("name", "path", "depth", "node", "rank", "thread");

  private final Map<Metric, Metric> shown = new TreeMap<>(Metric.ORDER);
  private final List<String> warnings = new ArrayList<>();

  public MetricNames(Collection<Metric> metrics) {
    Map<String, List<Metric>> byName =
        metrics.stream()
            .filter(metric -> !metric.equals(EMPTY_ROW) && !metric.unit().equals(WITHHELD_UNIT))
            .distinct()
            .sorted(Metric.ORDER)
            .collect(Collectors.groupingBy(Metric::name, TreeMap::new, Collectors.toList()));
    byName.forEach(this::name);
  }

  /**
   * Stands in for the other form of a metric that has none, such as a mean. Sent beside it with the
   * same values, it keeps that form from being derived. It is never shown.
   */
  public static Metric withheldPartner(Metric metric) {
    Metric partner = metric.partner();
    return new Metric(
        partner.name(), WITHHELD_UNIT, 1, partner.inclusive(), false, Combine.MAX, false);
  }

  /** A heading such as {@code time [sec]}, for a name that may already be marked with its unit. */
  public static String withUnit(String name, String unit) {
    String mark = " [" + unit + "]";
    return unit.isEmpty() || name.contains(mark) ? name : name + mark;
  }

  /** Each metric under a name of its own, in a fixed order. */
  public Map<Metric, Metric> shown() {
    return shown;
  }

  public List<String> warnings() {
    return warnings;
  }

  private void name(String name, List<Metric> sameName) {
    if (sameName.size() == 1) {
      Metric only = sameName.get(0);
      shown.put(
          only, INDEX_COLUMNS.contains(Metric.baseName(name)) ? marked(only, "metric") : only);
      return;
    }
    boolean unitsDiffer = sameName.stream().map(Metric::unit).distinct().count() == sameName.size();

    List<String> names = new ArrayList<>();
    for (Metric m : sameName) {
      String form = m.inclusive() == sameName.get(0).inclusive() ? "" : "$0";
      Metric own =
          marked(m, unitsDiffer ? m.unit() : m.describe().replaceAll(", (in|ex)clusive", form));
      names.add("'" + own.name() + "'");
      shown.put(m, own);
    }
    String apart = String.join(" and ", names);
    warnings.add("ranks declare '" + name + "' differently, so it stays apart as " + apart);
  }

  private static Metric marked(Metric m, String mark) {
    String base = Metric.baseName(m.name());
    String name = base + " [" + mark + "]" + m.name().substring(base.length());
    return new Metric(
        name, m.unit(), m.scale(), m.inclusive(), m.threadScoped(), m.combine(), m.ratio());
  }
}
