package io.rankgrove.readers.internal.cube;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Field;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns one location's stored values into columns, and leaves out the paths that it did not run.
 *
 * <p>A worker thread has inclusive time and even minima on ancestors that it never entered, so its
 * visits decide. A sampled function has no visits either, but is kept for having values of its own.
 */
final class LocationColumns {
  private static final String VISITS = "visits";

  /** The share of an inclusive value that subtracting its children can leave by rounding. */
  private static final double RESIDUE = 1e-9;

  private final Shape tree;
  private final List<MetricColumn> columns = new ArrayList<>();
  private final BitSet withOwnValues = new BitSet();
  private final BitSet withAnyValue = new BitSet();
  private @Nullable BitSet visited;

  LocationColumns(Shape tree) {
    this.tree = tree;
  }

  /** Takes the array over. */
  void add(StoredMetric stored, double[] values) {
    Anchor.Definition definition = stored.definition;
    Combine combine = stored.type.combine();
    Metric metric =
        new Metric(definition.name(), definition.unit(), 1, false, false, combine, false);
    double[] own = values;
    if (combine == Combine.SUM && definition.inclusive()) {
      own = withoutChildren(values, stored.type.isUnsigned());
      columns.add(MetricColumn.of(metric.partner(), values));
    }
    columns.add(MetricColumn.of(metric, own));
    BitSet notZero = new BitSet();
    for (int path = 0; path < own.length; path++) {
      notZero.set(path, Math.abs(own[path]) > RESIDUE * Math.abs(values[path]));
      if (values[path] != 0) {
        withAnyValue.set(path);
      }
    }
    if (combine == Combine.SUM) {
      withOwnValues.or(notZero);
    }
    if (definition.name().equals(VISITS)) {
      visited = notZero;
    }
  }

  /** Clears the paths at which this location has any value. */
  void clearNonZero(BitSet paths) {
    paths.andNot(withAnyValue);
  }

  /** Keeps the rows of these paths, as if the location had run them. */
  void keepZeros(BitSet paths) {
    withOwnValues.or(paths);
    withAnyValue.or(paths);
    if (visited != null) {
      visited.or(paths);
    }
  }

  List<MetricColumn> finish() {
    BitSet withSums = (BitSet) (visited == null ? withAnyValue : withOwnValues).clone();
    BitSet withExtremes = visited == null ? withAnyValue : visited;
    // A location without any row would not count among the zeros of weak scaling.
    if (withSums.isEmpty()) {
      withSums.set(0);
    }
    for (MetricColumn column : columns) {
      BitSet ran = column.metric().combine() == Combine.SUM ? withSums : withExtremes;
      double[] values = requireNonNull(column.fields().get(Field.VALUE));
      for (int path = ran.nextClearBit(0);
          path < values.length;
          path = ran.nextClearBit(path + 1)) {
        values[path] = Double.NaN;
      }
    }
    return columns;
  }

  private double[] withoutChildren(double[] inclusive, boolean unsigned) {
    double[] own = inclusive.clone();
    for (int path = 0; path < own.length; path++) {
      int parent = tree.parent(path);
      if (parent >= 0) {
        double rest = own[parent] - inclusive[path];
        own[parent] = unsigned ? Math.max(0, rest) : rest;
      }
    }
    return own;
  }
}
