package io.rankgrove.readers.internal.calls;

import io.rankgrove.model.Field;
import io.rankgrove.model.Hashes;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Node;
import io.rankgrove.model.Shape;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.StableNames;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * Collects functions, their values and their calls in any order.
 *
 * @param <K> how the file refers to a function
 */
public final class CallGraph<K> {
  /** A function's calls travel as the laps of this metric and of {@link #TOTAL_TIME}. */
  public static final String OWN_TIME = "time";

  public static final String TOTAL_TIME = "time (inc)";

  private static final class Vertex {
    final int position;
    final List<Vertex> callees = new ArrayList<>(0);
    Callee function;
    Map<Metric, Double> values = Map.of();
    double calls = Double.NaN;
    boolean called;

    Vertex(int position, Callee function) {
      this.position = position;
      this.function = function;
    }

    double totalTime() {
      return values.entrySet().stream()
          .filter(value -> value.getKey().inclusive())
          .mapToDouble(Map.Entry::getValue)
          .max()
          .orElse(0);
    }
  }

  private final Limits limits;
  private final Function<K, Callee> undescribed;
  private final Map<K, Vertex> vertices = new LinkedHashMap<>();
  private final SortedSet<Metric> metrics = new TreeSet<>(Metric.ORDER);

  /** {@code undescribed} names a function that the file mentions only in calls. */
  public CallGraph(Limits limits, Function<K, Callee> undescribed) {
    this.limits = limits;
    this.undescribed = undescribed;
  }

  /** Gives a function its values, and its number of calls or NaN. */
  public void describe(K key, Callee function, Map<Metric, Double> values, double calls) {
    Vertex vertex = vertex(key);
    vertex.function = function;
    vertex.values = values;
    vertex.calls = calls;
    metrics.addAll(values.keySet());
  }

  public void call(K caller, K callee) {
    Vertex from = vertex(caller);
    Vertex to = vertex(callee);
    from.callees.add(to);
    to.called = true;
  }

  /** Whether it has functions, yet none of them has a value. */
  public boolean lacksValues() {
    return metrics.isEmpty() && !vertices.isEmpty();
  }

  public void send(OptionalInt rank, FragmentMaker out) {
    OneProcess.send(rank, shape(), metrics.stream().map(this::column).toList(), out);
  }

  private Vertex vertex(K key) {
    Vertex vertex =
        vertices.computeIfAbsent(
            key, unused -> new Vertex(vertices.size(), undescribed.apply(key)));
    limits.check(Limit.NODES, vertices.size(), "the node count so far");
    return vertex;
  }

  private Shape shape() {
    Shape.Builder shape = Shape.builder();
    Map<Callee, Integer> copies = new HashMap<>();
    for (Vertex vertex : vertices.values()) {
      String label = StableNames.of(vertex.function.label());
      Callee function = new Callee(label, vertex.function.attributes());
      // Nodes merge by their hashes, and overloads can have equal names.
      int copy = copies.merge(function, 1, Integer::sum) - 1;
      long hash = Hashes.ofNode(function.label(), function.attributes(), copy);
      shape.add(
          Shape.ROOT, new Node(0, hash, hash, function.label(), function.attributes(), Map.of()));
    }
    roots().forEach(root -> shape.link(Shape.ROOT, root.position));
    for (Vertex caller : vertices.values()) {
      caller.callees.forEach(callee -> shape.link(caller.position, callee.position));
    }
    return shape.build();
  }

  /**
   * The functions without callers, and then the costliest of those that no root reaches. Python's
   * outermost {@code exec} is such a one, because every import calls it too.
   */
  private List<Vertex> roots() {
    List<Vertex> candidates = new ArrayList<>(vertices.values());
    candidates.sort(
        Comparator.<Vertex, Boolean>comparing(vertex -> vertex.called)
            .thenComparingDouble(vertex -> -vertex.totalTime()));
    List<Vertex> roots = new ArrayList<>();
    BitSet reached = new BitSet();
    Deque<Vertex> waiting = new ArrayDeque<>();
    for (Vertex candidate : candidates) {
      if (!reached.get(candidate.position)) {
        roots.add(candidate);
        waiting.add(candidate);
      }
      while (!waiting.isEmpty()) {
        Vertex vertex = waiting.remove();
        if (!reached.get(vertex.position)) {
          reached.set(vertex.position);
          waiting.addAll(vertex.callees);
        }
      }
    }
    return roots;
  }

  private MetricColumn column(Metric metric) {
    MetricColumn column =
        MetricColumn.of(metric, numbers(vertex -> vertex.values.getOrDefault(metric, Double.NaN)));
    boolean hasLaps =
        Metric.baseName(metric.name()).equals(OWN_TIME)
            && vertices.values().stream().anyMatch(vertex -> !Double.isNaN(vertex.calls));
    return hasLaps ? column.with(Field.LAPS, numbers(vertex -> vertex.calls)) : column;
  }

  private double[] numbers(ToDoubleFunction<Vertex> number) {
    return vertices.values().stream().mapToDouble(number).toArray();
  }
}
