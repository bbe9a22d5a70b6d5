package io.rankgrove.model.frame;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.tree.ToolStatistics;
import io.rankgrove.model.internal.tree.Units;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Computes columns along the graph: totals, inclusive from exclusive, and the reverse. */
final class Sums {
  private Sums() {}

  /** One of the sums over descendants. */
  interface Total {
    double[] of(Descendants below, double[] values, Reduction reduction);
  }

  /** Writes each input's totals under its output name. A ratio is summed by its parts. */
  static GraphFrame total(
      GraphFrame frame, Map<String, String> outputs, Reduction reduction, Total total) {
    Map<String, String> exact = new HashMap<>();
    outputs.forEach(
        (input, output) -> {
          String name = frame.column(input).name();
          exact.put(name, output.equals(input) ? name : output);
        });
    return frame.combiningNodes(
        List.of(reduction),
        ranks -> {
          Descendants below = Descendants.of(ranks);
          return writeTotals(
              ranks,
              ranks.ofItsColumns(exact),
              reduction,
              values -> total.of(below, values, reduction));
        });
  }

  private static GraphFrame writeTotals(
      GraphFrame frame,
      Map<String, String> outputs,
      Reduction reduction,
      UnaryOperator<double[]> totals) {
    List<Column> written = new ArrayList<>();
    Set<ColumnInfo> staleParts = new HashSet<>();
    for (Map.Entry<String, String> output : new TreeMap<>(outputs).entrySet()) {
      Column input = frame.column(output.getKey());
      Metric metric = input.info().metric();
      boolean inPlace = output.getValue().equals(output.getKey());
      List<Column> parts = input.info().isMetric() ? ratioParts(frame, metric) : List.of();
      List<Column> summed =
          reduction == Aggregate.SUM && !parts.isEmpty()
              ? MetricColumnGroups.complete(derive(parts, metric, totals))
              : List.of(new Column(input.info(), totals.apply(input.values())));
      if (inPlace) {
        parts.forEach(part -> staleParts.add(part.info()));
        written.addAll(summed);
      } else {
        double[] numbers = summed.get(summed.size() - 1).values();
        written.add(new Column(totalOf(input.info(), output.getValue(), reduction), numbers));
      }
    }
    List<Column> kept =
        frame.columns().stream().filter(column -> !staleParts.contains(column.info())).toList();
    return frame.withColumns(MetricColumnGroups.replace(kept, written));
  }

  static GraphFrame inclusive(GraphFrame frame) {
    Descendants descendants = Descendants.of(frame);
    List<Column> written = new ArrayList<>();
    for (String name : frame.exclusiveMetrics()) {
      Metric metric = frame.column(name).info().metric();
      Optional<Column> old = frame.findColumn(metric.partner().name());
      // A peak gets no partner that its source did not give, and no other column is overwritten.
      if (addsUp(frame, name)
          && old.map(column -> column.info().isMetric() && column.info().inclusive())
              .orElse(metric.combine() == Combine.SUM)) {
        Reduction reduction = Aggregate.of(metric.combine());
        Metric partner = old.map(column -> column.info().metric()).orElse(metric.partner());
        written.addAll(
            partnerColumns(frame, metric, partner, own -> descendants.subgraph(own, reduction)));
      }
    }
    return frame.withColumns(MetricColumnGroups.replace(frame.columns(), written));
  }

  static GraphFrame exclusive(GraphFrame frame, Collection<String> names) {
    List<String> exact =
        names.stream()
            .map(name -> inclusiveMetric(frame, name))
            .filter(metric -> metric.combine() == Combine.SUM && addsUp(frame, metric.name()))
            .filter(metric -> frame.findColumn(metric.partner().name()).isEmpty())
            .map(Metric::name)
            .toList();
    return exact.isEmpty() ? frame : frame.withinRanks(ranks -> writeExclusive(ranks, exact));
  }

  private static GraphFrame writeExclusive(GraphFrame frame, List<String> names) {
    Descendants descendants = Descendants.of(frame);
    List<Column> written = new ArrayList<>();
    for (String name : names.stream().filter(frame.inclusiveMetrics()::contains).toList()) {
      Metric metric = frame.column(name).info().metric();
      if (frame.findColumn(metric.partner().name()).isEmpty()) {
        written.addAll(partnerColumns(frame, metric, metric.partner(), descendants::lessChildren));
      }
    }
    return frame.withColumns(MetricColumnGroups.replace(frame.columns(), written));
  }

  private static boolean addsUp(GraphFrame frame, String name) {
    return new ToolStatistics(frame.run().metadata()).addsUp(name);
  }

  private static List<Column> partnerColumns(
      GraphFrame frame, Metric metric, Metric partner, UnaryOperator<double[]> formula) {
    if (metric.ratio()) {
      return MetricColumnGroups.complete(derive(ratioParts(frame, metric), partner, formula));
    }
    double factor = Units.factor(metric, partner);
    return derive(
        List.of(frame.column(metric.name())),
        partner,
        own -> MetricColumnGroups.scaled(formula.apply(own), factor));
  }

  private static List<Column> derive(
      List<Column> inputs, Metric metric, UnaryOperator<double[]> formula) {
    return inputs.stream()
        .map(
            c -> new Column(new ColumnInfo(metric, c.info().quantity()), formula.apply(c.values())))
        .toList();
  }

  private static List<Column> ratioParts(GraphFrame frame, Metric metric) {
    return frame.columns().stream()
        .filter(column -> column.info().isRatioPart() && column.info().metric().equals(metric))
        .toList();
  }

  private static Metric inclusiveMetric(GraphFrame frame, String name) {
    ColumnInfo info = frame.column(name).info();
    if (!info.isMetric() || !info.inclusive()) {
      throw new BadInputException(
          "'%s' is no inclusive metric; the inclusive ones are %s"
              .formatted(name, frame.inclusiveMetrics()));
    }
    return info.metric();
  }

  private static ColumnInfo totalOf(ColumnInfo input, String name, Reduction reduction) {
    Combine rule = Aggregate.pairwise(reduction).orElse(Combine.SUM);
    boolean scoped = input.metric().threadScoped();
    return new ColumnInfo(
        new Metric(name, input.unit(), 1, true, scoped, rule, false), Quantity.TOTAL);
  }
}
