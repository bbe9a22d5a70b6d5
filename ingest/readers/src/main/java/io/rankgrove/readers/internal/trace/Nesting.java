package io.rankgrove.readers.internal.trace;

import io.rankgrove.model.Field;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/**
 * The call tree of one lane. A range is called by the latest one that contains it whole, so ranges
 * that overlap in part are siblings. A caller's own time is what its callees together leave
 * uncovered.
 */
final class Nesting {
  private final Limits limits;
  private final Metric inclusive;
  private final Shape.Builder shape = Shape.builder();
  private final Map<Step, Totals> paths = new LinkedHashMap<>();
  private final Map<String, Map<String, String>> annotations = new HashMap<>();
  private final Deque<Call> open = new ArrayDeque<>();

  private record Step(int parent, String name) {}

  /** Doubles hold whole nanoseconds exactly for 104 days. */
  private static final class Totals {
    final int position;
    double inclusiveNs;
    double exclusiveNs;
    double calls;
    double squaresNs;
    double minNs = Double.POSITIVE_INFINITY;
    double maxNs;

    Totals(int position) {
      this.position = position;
    }

    void add(double lengthNs) {
      inclusiveNs += lengthNs;
      exclusiveNs += lengthNs;
      calls++;
      squaresNs += lengthNs * lengthNs;
      minNs = Math.min(minNs, lengthNs);
      maxNs = Math.max(maxNs, lengthNs);
    }
  }

  private static final class Call {
    final Totals path;
    final long endNs;
    long coveredUntilNs;

    Call(Totals path, long startNs, long endNs) {
      this.path = path;
      this.endNs = endNs;
      coveredUntilNs = startNs;
    }
  }

  /** The metric's raw values are nanoseconds. */
  Nesting(Spans spans, Metric inclusive, Limits limits) {
    this.limits = limits;
    this.inclusive = inclusive;
    for (int span : spans.outermostFirst()) {
      enter(spans.startNs(span), spans.endNs(span), spans.activity(span));
    }
  }

  Shape shape() {
    return shape.build();
  }

  List<MetricColumn> columns() {
    double scale = inclusive.scale();
    return List.of(
        MetricColumn.of(inclusive, column(path -> path.inclusiveNs))
            .with(Field.LAPS, column(path -> path.calls))
            .with(Field.COUNT, column(path -> path.calls))
            .with(Field.SUM, column(path -> path.inclusiveNs / scale))
            .with(Field.SUM_OF_SQUARES, column(path -> path.squaresNs / (scale * scale)))
            .with(Field.MIN, column(path -> path.minNs / scale))
            .with(Field.MAX, column(path -> path.maxNs / scale)),
        MetricColumn.of(inclusive.partner(), column(path -> path.exclusiveNs)));
  }

  private void enter(long startNs, long endNs, Activity activity) {
    while (!open.isEmpty() && (endNs > open.element().endNs || startNs >= open.element().endNs)) {
      open.pop();
    }
    Call caller = open.peek();
    if (caller != null && endNs > caller.coveredUntilNs) {
      caller.path.exclusiveNs -= (double) (endNs - Math.max(startNs, caller.coveredUntilNs));
      caller.coveredUntilNs = endNs;
    }
    Step step = new Step(caller == null ? Shape.ROOT : caller.path.position, activity.name());
    Totals path = paths.computeIfAbsent(step, unused -> addPath(step, activity.category()));
    path.add((double) (endNs - startNs));
    open.push(new Call(path, startNs, endNs));
  }

  private Totals addPath(Step step, String category) {
    limits.check(Limit.DEPTH, open.size() + 1L, "the depth to which ranges nest");
    limits.check(Limit.NODES, shape.size() + 1L, "the node count so far");
    Map<String, String> about = annotations.computeIfAbsent(category, c -> Map.of("category", c));
    return new Totals(shape.add(step.parent, step.name, Map.of(), about));
  }

  private double[] column(ToDoubleFunction<Totals> number) {
    return paths.values().stream().mapToDouble(number).toArray();
  }
}
