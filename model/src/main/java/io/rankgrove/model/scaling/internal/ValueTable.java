package io.rankgrove.model.scaling.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.tree.NamePaths;
import io.rankgrove.model.scaling.Point;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** Pools values that come with their call path, metric and point, as in Extra-P's files. */
public final class ValueTable {
  private static final String DEFAULT_METRIC = "time";

  private final Limits limits;
  private final NamePaths paths = new NamePaths();
  private final SortedSet<Point> points = new TreeSet<>();
  private final Map<String, Map<Integer, SortedMap<Point, List<double[]>>>> byMetric =
      new LinkedHashMap<>();
  private final List<String> sources = new ArrayList<>();
  private List<String> parameters = List.of();

  /** For each of the table's parameters, its position in the points of the current source. */
  private int[] positions = {};

  public ValueTable(Limits limits) {
    this.limits = limits;
  }

  /** Starts a source, whose parameters must be those of the first, in any order. */
  public void begin(String source, List<String> names) {
    NumberTexts.checkParameters(names);
    if (sources.isEmpty()) {
      parameters = List.copyOf(names);
    } else if (!Set.copyOf(names).equals(Set.copyOf(parameters))) {
      throw new BadInputException(
          "it has the parameters %s, but %s has %s; give all files the same"
              .formatted(String.join(", ", names), sources.get(0), String.join(", ", parameters)));
    }
    sources.add(source);
    positions = parameters.stream().mapToInt(names::indexOf).toArray();
  }

  /** Adds one or more repetitions at a point that is in the order of the current source. */
  public void add(List<String> path, String metric, double[] point, double[] values) {
    if (point.length != parameters.size()) {
      throw new BadInputException(
          "a point needs a value for each of %s, but has %d"
              .formatted(String.join(", ", parameters), point.length));
    }
    limits.check(Limit.DEPTH, path.size(), "the depth of a call path");
    int id = Shape.ROOT;
    for (String name : path) {
      limits.check(Limit.LABEL_BYTES, name.getBytes(UTF_8).length, "the size of a name");
      id = paths.intern(id, name);
    }
    Point at = Point.of(Arrays.stream(positions).mapToDouble(i -> point[i]).toArray());
    points.add(at);
    byMetric
        .computeIfAbsent(metric, unused -> new LinkedHashMap<>())
        .computeIfAbsent(id, unused -> new TreeMap<>())
        .computeIfAbsent(at, unused -> new ArrayList<>(1))
        .add(values);
    limits.check(Limit.NODES, paths.size(), "the number of call paths");
    limits.check(Limit.METRICS, byMetric.size(), "the metric count");
  }

  /**
   * The measurements of what was added, which is at least one value.
   *
   * @throws BadInputException for a single point, or a metric that there is not
   */
  public Experiment experiment(MetricSelection selection) {
    if (points.size() < 2) {
      throw new BadInputException(
          "%s: all values are at the single point %s; a model needs several points, at best 5 or more"
              .formatted(
                  String.join(", ", sources), NumberTexts.describe(parameters, points.first())));
    }
    List<String> known =
        byMetric.keySet().stream()
            .sorted(Comparator.comparing(name -> !name.equalsIgnoreCase(DEFAULT_METRIC)))
            .toList();
    List<String> chosen = selection.metrics().stream().distinct().toList();
    List<String> others = List.of();
    if (chosen.isEmpty()) {
      chosen = selection.defaultOnly() ? known.subList(0, 1) : known;
      others = known.subList(chosen.size(), known.size());
    }
    List<Series> series = new ArrayList<>();
    for (String metric : chosen) {
      Map<Integer, SortedMap<Point, List<double[]>>> byPath = byMetric.get(metric);
      if (byPath == null) {
        throw new BadInputException(
            "there is no metric '" + metric + "'; there are: " + String.join(", ", known));
      }
      Series.Subject subject = new Series.Subject(metric, "", true);
      byPath.forEach(
          (path, pools) -> series.add(new Series(path, subject, measure(pools, selection))));
    }
    return new Experiment(
        parameters, List.copyOf(points), List.of(), paths, series, others, List.of());
  }

  private static List<Measurement> measure(
      SortedMap<Point, List<double[]>> pools, MetricSelection selection) {
    List<Measurement> measurements = new ArrayList<>();
    pools.forEach(
        (point, pool) -> {
          double[] values = pool.stream().flatMapToDouble(Arrays::stream).toArray();
          measurements.add(
              Measurement.of(point, values, 0, values.length, selection.keepsValues()));
        });
    return measurements;
  }
}
