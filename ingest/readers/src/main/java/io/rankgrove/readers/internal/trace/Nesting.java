package io.rankgrove.readers.internal.trace;

import io.rankgrove.model.Field;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.readers.internal.calls.Callee;
import io.rankgrove.readers.internal.calls.StackTree;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Adds the ranges of one lane to its call tree. A range is called by the latest one that contains
 * it whole and can call, so ranges that overlap in part are siblings. A caller's own time is what
 * its callees together leave uncovered.
 */
final class Nesting {
  private final StackTree tree;
  private final Map<Integer, Totals> paths = new HashMap<>();
  private final Map<String, Map<String, String>> annotations = new HashMap<>();
  private final Deque<Call> open = new ArrayDeque<>();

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

  Nesting(Spans spans, StackTree tree) {
    this.tree = tree;
    int operation = 0;
    for (int span : spans.outermostFirst()) {
      if (spans.operation(span) != operation) {
        operation = spans.operation(span);
        open.clear();
      }
      enter(spans.startNs(span), spans.endNs(span), spans.kind(span));
    }
  }

  /** The metric's raw values are nanoseconds. A node that was only sampled has none. */
  List<MetricColumn> columns(Metric inclusive) {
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

  private void enter(long startNs, long endNs, RangeKind kind) {
    Call caller = callerOf(startNs, endNs, kind.canCall());
    if (caller != null && endNs > caller.coveredUntilNs) {
      caller.path.exclusiveNs -= (double) (endNs - Math.max(startNs, caller.coveredUntilNs));
      caller.coveredUntilNs = endNs;
    }
    int position =
        tree.child(
            caller == null ? Shape.ROOT : caller.path.position,
            Callee.named(kind.name()),
            annotations.computeIfAbsent(kind.category(), own -> Map.of("category", own)));
    Totals path = paths.computeIfAbsent(position, Totals::new);
    path.add((double) (endNs - startNs));
    if (kind.canCall()) {
      open.push(new Call(path, startNs, endNs));
    }
  }

  /** A range that outlasts open ones takes their place, but only if it can call. */
  private @Nullable Call callerOf(long startNs, long endNs, boolean canCall) {
    while (!open.isEmpty()
        && (startNs >= open.element().endNs || (canCall && endNs > open.element().endNs))) {
      open.pop();
    }
    for (Call call : open) {
      if (endNs <= call.endNs) {
        return call;
      }
    }
    return null;
  }

  private double[] column(ToDoubleFunction<Totals> number) {
    double[] column = new double[tree.size()];
    Arrays.fill(column, Double.NaN);
    paths.forEach((position, path) -> column[position] = number.applyAsDouble(path));
    return column;
  }
}
