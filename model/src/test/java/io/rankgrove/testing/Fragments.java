package io.rankgrove.testing;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.GraphFrame;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Small fragments written as text, and their merge. */
public final class Fragments {
  public static final Metric TIME = Metric.exclusive("time", "sec");
  public static final Metric INCLUSIVE_TIME = Metric.inclusive("time (inc)", "sec");

  private Fragments() {}

  /**
   * A delta of one metric from entries such as {@code "main/solve=2.5"}. Ancestors that have no
   * entry of their own have no value.
   */
  public static Fragment.Builder of(Metric metric, String... entries) {
    Shape.Builder shape = Shape.builder();
    Map<List<Object>, Integer> positions = new HashMap<>();
    Map<Integer, Double> values = new HashMap<>();
    for (String entry : entries) {
      int equals = entry.lastIndexOf('=');
      int at = Shape.ROOT;
      for (String label : entry.substring(0, equals).split("/", -1)) {
        int parent = at;
        at = positions.computeIfAbsent(List.of(parent, label), key -> shape.add(parent, label));
      }
      values.put(at, Double.valueOf(entry.substring(equals + 1)));
    }
    double[] column = new double[shape.size()];
    Arrays.setAll(column, node -> values.getOrDefault(node, Double.NaN));
    return Fragment.builder("job", "source", 0)
        .shape(shape.build())
        .columns(MetricColumn.of(metric, column));
  }

  /** A tree with the value 1 at every node. Node {@code n} is labelled "n" and its number. */
  public static Fragment.Builder tree(int size, IntUnaryOperator parentOf) {
    Shape.Builder shape = Shape.builder();
    for (int node = 0; node < size; node++) {
      shape.add(node == 0 ? Shape.ROOT : parentOf.applyAsInt(node), "n" + node);
    }
    double[] ones = new double[size];
    Arrays.fill(ones, 1);
    return Fragment.builder("job", "source", 0)
        .shape(shape.build())
        .columns(MetricColumn.of(TIME, ones));
  }

  public static InMemoryJob merge(List<Fragment> fragments) {
    InMemoryJob job = new InMemoryJob("job", Limits.DEFAULT);
    fragments.forEach(job::add);
    return job;
  }

  public static InMemoryJob merge(Fragment.Builder... fragments) {
    return merge(Arrays.stream(fragments).map(Fragment.Builder::build).toList());
  }

  /** A column's numbers as entries in the form that {@link #of} takes, in the order of the rows. */
  public static List<String> entries(GraphFrame frame, String column) {
    Column numbers = frame.column(column);
    return IntStream.range(0, frame.rows().size())
        .filter(row -> !Double.isNaN(numbers.get(row)))
        .mapToObj(
            row ->
                String.join("/", frame.graph().path(frame.rows().node(row)))
                    + "="
                    + BigDecimal.valueOf(numbers.get(row)).stripTrailingZeros().toPlainString())
        .toList();
  }
}
