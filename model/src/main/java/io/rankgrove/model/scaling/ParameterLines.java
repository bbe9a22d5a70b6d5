package io.rankgrove.model.scaling;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The points along which one parameter alone varies, averaged into one line. Immutable. */
public final class ParameterLines {
  /** For each value of the parameter, the positions of the points that have it. */
  private final SortedMap<Double, List<Integer>> pointsByValue = new TreeMap<>();

  /** Keeps the longest lines that pass through the first value of the first of them. */
  public ParameterLines(List<Point> points, int parameter) {
    Map<List<Double>, List<Integer>> byOthers = new LinkedHashMap<>();
    Stream<Integer> positions = IntStream.range(0, points.size()).boxed();
    for (int position : positions.sorted(Comparator.comparing(points::get)).toList()) {
      List<Double> others = new ArrayList<>(points.get(position).values());
      others.remove(parameter);
      byOthers.computeIfAbsent(others, unused -> new ArrayList<>()).add(position);
    }
    List<Integer> first = Collections.max(byOthers.values(), Comparator.comparingInt(List::size));
    double start = points.get(first.get(0)).get(parameter);
    for (List<Integer> line : byOthers.values()) {
      if (line.size() == first.size()
          && line.stream().anyMatch(position -> points.get(position).get(parameter) == start)) {
        for (int position : line) {
          pointsByValue
              .computeIfAbsent(points.get(position).get(parameter), unused -> new ArrayList<>())
              .add(position);
        }
      }
    }
  }

  /** The parameter's values, ascending. */
  public double[] xs() {
    return pointsByValue.keySet().stream().mapToDouble(Double::doubleValue).toArray();
  }

  /** The mean at each of {@link #xs}, given the values at all points. */
  public double[] average(double[] values) {
    double[] means = new double[pointsByValue.size()];
    int next = 0;
    for (List<Integer> positions : pointsByValue.values()) {
      for (int position : positions) {
        means[next] += values[position];
      }
      means[next++] /= positions.size();
    }
    return means;
  }
}
