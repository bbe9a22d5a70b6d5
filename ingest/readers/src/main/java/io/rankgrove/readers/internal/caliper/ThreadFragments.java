package io.rankgrove.readers.internal.caliper;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Field;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.assemble.MetricNames;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Subtree;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Makes each thread's fragment: its subtree of the file's tree, with its values by position. */
final class ThreadFragments {
  /** Above what the rounding of printed numbers explains. */
  private static final double TOLERANCE = 1.05;

  private final Shape all;
  private final int[] targets;
  private final boolean sampled;
  private final CaliperMetrics metrics;

  private Subtree part = Subtree.EMPTY;

  ThreadFragments(RegionTree frames, CaliperMetrics metrics) {
    RegionTree.Finished finished = frames.finish();
    all = finished.shape();
    targets = finished.targets();
    sampled = frames.areSampled();
    this.metrics = metrics;
  }

  void send(int rank, int thread, ThreadRows rows, FragmentMaker out) {
    int[] positions = cut(rows);
    List<MetricColumn> columns = new ArrayList<>();
    for (AttributeMetric measured : metrics.all()) {
      if (rows.numbers(measured, Field.VALUE).length > 0) {
        Metric metric = measured.metric;
        double[] values = layOut(rows, positions, measured, Field.VALUE);
        MetricColumn column = MetricColumn.of(metric, values);
        columns.add(
            metric.ratio()
                ? column.with(
                    Field.DENOMINATOR, layOut(rows, positions, measured, Field.DENOMINATOR))
                : column);
        if (metric.combine() == Combine.SUM
            && !CaliperMetrics.addsUp(measured)
            && !metrics.has(metric.partner().name())) {
          columns.add(MetricColumn.of(MetricNames.withheldPartner(metric), values));
        }
      }
    }
    columns.stream()
        .filter(column -> exceedsItsParts(column, columns))
        .findFirst()
        .ifPresent(
            column ->
                out.warn(
                    "the file's '%s' is more than its exclusive values add up to; compute it anew with show --update-inclusive"
                        .formatted(column.metric().name())));
    out.add(rank, thread, part.shape(), columns);
  }

  /** Caliper's option time.inclusive adds the callees again in each step of gathering the ranks. */
  private boolean exceedsItsParts(MetricColumn inclusive, List<MetricColumn> columns) {
    Metric metric = inclusive.metric();
    return metric.inclusive()
        && metric.combine() == Combine.SUM
        && !metric.ratio()
        && columns.stream()
            .filter(column -> column.metric().equals(metric.partner()))
            .anyMatch(
                own ->
                    total(inclusive, at -> part.shape().parent(at) == Shape.ROOT)
                        > TOLERANCE * total(own, at -> true));
  }

  private static double total(MetricColumn column, IntPredicate positions) {
    double[] values = requireNonNull(column.fields().get(Field.VALUE));
    return IntStream.range(0, values.length)
        .filter(at -> positions.test(at) && !Double.isNaN(values[at]))
        .mapToDouble(at -> values[at])
        .sum();
  }

  /** Returns each row's position in the thread's part. */
  private int[] cut(ThreadRows rows) {
    int[] ids = IntStream.range(0, rows.size()).map(row -> targets[rows.position(row)]).toArray();
    part = part.recut(IntStream.of(ids), all::parent, all::node);
    return IntStream.of(ids).map(part::position).toArray();
  }

  private double[] layOut(ThreadRows rows, int[] positions, AttributeMetric measured, Field field) {
    boolean startsAtZero =
        sampled && CaliperMetrics.addsUp(measured) && !measured.metric.inclusive();
    int size = part.shape().size();
    double[] placed = startsAtZero ? new double[size] : Cells.absent(size);
    double[] numbers = rows.numbers(measured, field);
    Combine rule = field.combine(measured.metric.combine());
    for (int row = 0; row < Math.min(rows.size(), numbers.length); row++) {
      int at = positions[row];
      placed[at] = rule.apply(placed[at], numbers[row]);
    }
    return placed;
  }
}
