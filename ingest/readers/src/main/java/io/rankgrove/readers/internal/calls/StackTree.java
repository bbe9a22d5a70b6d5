package io.rankgrove.readers.internal.calls;

import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Node;
import io.rankgrove.model.Shape;
import io.rankgrove.readers.internal.StableNames;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Folds call stacks into a tree. Every node has a value of every metric, 0 unless one is added,
 * because a sampler that saw nothing in a function did measure it. Names become {@link StableNames
 * stable}.
 */
public final class StackTree {
  public static final Metric SAMPLES = Metric.exclusive("samples", "");

  /** Comparable, so that names with equal hash codes cannot make the map slow. */
  private record Step(int parent, Callee callee) implements Comparable<Step> {
    @Override
    public int compareTo(Step other) {
      return parent != other.parent
          ? Integer.compare(parent, other.parent)
          : callee.label().compareTo(other.callee.label());
    }
  }

  private final Limits limits;
  private final Shape.Builder shape = Shape.builder();
  private final Map<Step, Integer> positions = new HashMap<>();
  private final Map<Callee, Callee> callees = new HashMap<>();
  private final Map<Metric, double[]> values = new LinkedHashMap<>();

  public StackTree(Limits limits) {
    this.limits = limits;
  }

  /** The position of a callee under a position or {@link Shape#ROOT}; it is added if new. */
  public int child(int parent, Callee callee) {
    return child(parent, callee, Map.of());
  }

  /** The same with annotations, of which a node keeps the first that it is given. */
  public int child(int parent, Callee callee, Map<String, String> annotations) {
    Integer known = positions.get(new Step(parent, callee));
    if (known != null) {
      return known;
    }
    Callee stable = new Callee(StableNames.of(callee.label()), callee.attributes());
    Callee shared = callees.computeIfAbsent(stable, Function.identity());
    return positions.computeIfAbsent(
        new Step(parent, shared), unused -> addNode(parent, shared, annotations));
  }

  private int addNode(int parent, Callee shared, Map<String, String> annotations) {
    Node node =
        Node.under(shape.parentNode(parent), shared.label(), shared.attributes(), annotations);
    limits.check(Limit.DEPTH, node.depth() + 1L, "the depth reached so far");
    limits.check(Limit.LABEL_BYTES, shared.label().length(), "the length of a label");
    limits.check(Limit.NODES, shape.size() + 1L, "the node count so far");
    return shape.add(parent, node);
  }

  /** The position of the last of some frames, outermost first. */
  public int leaf(List<Callee> stack) {
    int position = Shape.ROOT;
    for (Callee callee : stack.isEmpty() ? List.of(Callee.NO_STACK) : stack) {
      position = child(position, callee);
    }
    return position;
  }

  public void add(int position, Metric metric, double value) {
    double[] column = values.get(metric);
    if (column == null || position >= column.length) {
      checkSize(values.size());
      limits.check(Limit.METRICS, values.size(), "the metric count so far");
      column = column == null ? new double[shape.size()] : Arrays.copyOf(column, 2 * position);
      values.put(metric, column);
    }
    column[position] += value;
  }

  /** Those that have a value, in the order of their first. */
  public List<Metric> metrics() {
    return List.copyOf(values.keySet());
  }

  public int size() {
    return shape.size();
  }

  public Shape shape() {
    return shape.build();
  }

  public List<MetricColumn> columns(List<Metric> metrics) {
    checkSize(metrics.size());
    Function<Metric, double[]> column =
        metric -> Arrays.copyOf(values.getOrDefault(metric, new double[0]), shape.size());
    return metrics.stream().map(metric -> MetricColumn.of(metric, column.apply(metric))).toList();
  }

  private void checkSize(int metrics) {
    limits.check(Limit.FRAME_VALUES, (long) metrics * shape.size(), "the count of values");
  }
}
