package io.rankgrove.readers.internal.caliper;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.internal.tree.ToolStatistics;
import io.rankgrove.readers.internal.FragmentMaker;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The metrics of one file: their names, and which of them summarise its ranks. */
final class CaliperMetrics {
  /** Hatchet's names, which users' queries and scripts rely on. */
  private static final Map<String, String> USUAL_NAMES =
      Map.of(
          "sum#time.duration", "time",
          "sum#avg#sum#time.duration", "time",
          "inclusive#sum#time.duration", "time (inc)",
          "sum#avg#inclusive#sum#time.duration", "time (inc)");

  private static final Pattern BOOKKEEPING =
      Pattern.compile("(?s).*aggregate\\.slot|Node order|loop\\.start_iteration|(cali|event)\\..*");
  private static final Pattern TIME = Pattern.compile("(?s)time|.*(time\\.duration|\\.duration).*");

  private final boolean nativeNames;
  private final Limits limits;
  private final Map<String, Attribute> unused = new HashMap<>();
  private final Map<String, AttributeMetric> byAttribute = new LinkedHashMap<>();
  private final Set<String> names = new HashSet<>();

  CaliperMetrics(boolean nativeNames, Limits limits) {
    this.nativeNames = nativeNames;
    this.limits = limits;
  }

  void declare(Attribute attribute) {
    if (attribute.isMeasured()
        && !attribute.isHidden()
        && !BOOKKEEPING.matcher(attribute.name()).matches()) {
      unused.put(attribute.name(), attribute);
    }
  }

  /** Null for an attribute that is no metric. One counts from its first use. */
  @Nullable AttributeMetric use(String attributeName) {
    AttributeMetric known = byAttribute.get(attributeName);
    Attribute attribute = known == null ? unused.remove(attributeName) : null;
    if (attribute == null) {
      return known;
    }
    limits.check(Limit.METRICS, byAttribute.size() + 1L, "the metric count so far");
    AttributeMetric added = new AttributeMetric(byAttribute.size(), attribute, name(attribute));
    byAttribute.put(attributeName, added);
    return added;
  }

  Collection<AttributeMetric> all() {
    return byAttribute.values();
  }

  /** Whether a metric has this name. */
  boolean has(String name) {
    return names.contains(name);
  }

  /**
   * Names the default metric and the columns that do not add up.
   *
   * @param reduced whether the file's records have no rank
   */
  void describe(boolean reduced, FragmentMaker out) {
    Set<String> summaries = reduced ? summaries() : Set.of();
    for (AttributeMetric column : all()) {
      Aggregation how = column.aggregation;
      String name = column.metric.name();
      if (summaries.contains(how.operand()) && how.role() != ToolStatistics.Role.OTHER) {
        send(ToolStatistics.entry(name, how.role(), how.operand()), out);
      } else if (!addsUp(column)) {
        send(ToolStatistics.entry(name), out);
      }
    }
    all().stream()
        .min(
            Comparator.comparing((AttributeMetric column) -> !column.metric.name().equals("time"))
                .thenComparing(column -> !TIME.matcher(column.aggregation.name()).matches())
                .thenComparing(column -> !addsUp(column)))
        .ifPresent(column -> out.metadata(Fragment.DEFAULT_METRIC, column.metric.name()));
  }

  /** Spot's first version gave the name of a plain time to a sum of means. */
  static boolean addsUp(AttributeMetric column) {
    return column.aggregation.addsUpAlongPaths()
        || USUAL_NAMES.containsKey(column.aggregation.name());
  }

  /** The operands that have both a mean and a maximum over ranks. */
  private Set<String> summaries() {
    Set<String> operands = operandsOf(ToolStatistics.Role.MEAN);
    operands.retainAll(operandsOf(ToolStatistics.Role.MAX));
    return operands;
  }

  private Set<String> operandsOf(ToolStatistics.Role role) {
    return byAttribute.values().stream()
        .filter(column -> column.aggregation.role() == role)
        .filter(column -> column.aggregation.mayBeOverRanks() || column.title.contains("/rank"))
        .map(column -> column.aggregation.operand())
        .collect(Collectors.toCollection(HashSet::new));
  }

  private String name(Attribute attribute) {
    String own = attribute.name();
    String wanted =
        attribute.alias().isBlank() ? USUAL_NAMES.getOrDefault(own, own) : attribute.alias();
    if (!nativeNames && names.add(wanted)) {
      return wanted;
    }
    names.add(own);
    return own;
  }

  private static void send(Map.Entry<String, String> entry, FragmentMaker out) {
    out.metadata(entry.getKey(), entry.getValue());
  }
}
