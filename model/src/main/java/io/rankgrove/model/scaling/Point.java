package io.rankgrove.model.scaling;

import java.util.Arrays;
import java.util.List;

/** A value for each parameter. Points are ordered by their first value, then by the second. */
public record Point(List<Double> values) implements Comparable<Point> {
  public Point {
    // Adding zero makes -0.0 and 0.0 one value.
    values = values.stream().map(value -> value + 0.0).toList();
  }

  public static Point of(double... values) {
    return new Point(Arrays.stream(values).boxed().toList());
  }

  public double get(int parameter) {
    return values.get(parameter);
  }

  @Override
  public int compareTo(Point other) {
    for (int i = 0; i < Math.min(values.size(), other.values.size()); i++) {
      int order = Double.compare(get(i), other.get(i));
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(values.size(), other.values.size());
  }
}
