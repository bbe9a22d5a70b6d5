package io.rankgrove.readers.internal.hdf5;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Field;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.model.frame.ColumnInfo;
import io.rankgrove.model.frame.Location;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.SavedFrames;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** A frame in the layout of {@link Hdf5Layout}. */
final class StoredFrame {
  private final ReadOptions options;
  private final Hdf5Layout.Description description;
  private final Map<Metric, Map<Field, StoredColumns.Source>> metrics;
  private final Shape shape;
  private final long[] nodes;
  private final double[] values;
  private final SortedMap<Location, IntStream.Builder> rowsByLocation = new TreeMap<>();

  StoredFrame(Hdf5Group file, ReadOptions options) {
    this.options = options;
    String version = file.attribute(Hdf5Layout.VERSION_ATTRIBUTE);
    if (!version.equals(Integer.toString(Hdf5Layout.VERSION))) {
      throw new BadInputException(
          "its layout has the version '%.20s', and this Rankgrove reads %d; use a newer one"
              .formatted(version, Hdf5Layout.VERSION));
    }
    description = describe(file);
    List<ColumnInfo> columns =
        description.columns().stream()
            .map(column -> new ColumnInfo(column.metric(), column.quantity()))
            .toList();
    metrics = StoredColumns.byMetric(columns);
    shape = StoredGraph.read(file, options.limits());
    nodes = file.integers(Hdf5Layout.ROW_NODE);
    values = file.doubles(Hdf5Layout.VALUES);
    if (values.length != (long) columns.size() * nodes.length) {
      throw file.problem(
          Hdf5Layout.VALUES,
          "it has %,d numbers for %,d rows of %,d columns"
              .formatted(values.length, nodes.length, columns.size()));
    }
    sortRows(file);
  }

  void send(FragmentMaker out) {
    description.metadata().forEach(out::metadata);
    description.warnings().forEach(out::warn);
    long infinities = Arrays.stream(values).filter(Double::isInfinite).count();
    if (infinities > 0) {
      out.warn("infinite values were left out: " + infinities);
    }
    out.parameters(description.parameters());
    SavedFrames.declare(rowsByLocation.keySet(), description.index(), options, out);
    rowsByLocation.forEach(
        (location, own) -> {
          int[] rows = own.build().toArray();
          ThreadShape part =
              ThreadShape.of(shape, IntStream.of(rows).map(row -> (int) nodes[row]).toArray());
          out.add(
              options.rank().orElse(location.rank()),
              location.thread(),
              part.shape(),
              columns(rows, part));
        });
  }

  private static Hdf5Layout.Description describe(Hdf5Group file) {
    String json = String.join("", file.strings(Hdf5Layout.DESCRIPTION));
    try {
      return JsonMapper.builder()
          .defaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
          .build()
          .readValue(json, Hdf5Layout.Description.class);
    } catch (JsonProcessingException e) {
      throw file.problem(Hdf5Layout.DESCRIPTION, "it is not the JSON that --format hdf5 writes");
    }
  }

  /** Merged ranks and threads count as the first. */
  private void sortRows(Hdf5Group file) {
    long[] ranks = file.integers(Hdf5Layout.ROW_RANK);
    long[] threads = file.integers(Hdf5Layout.ROW_THREAD);
    if (ranks.length != nodes.length || threads.length != nodes.length) {
      throw file.problem(Hdf5Layout.ROW_NODE, "its rows do not each have a rank and a thread");
    }
    for (int row = 0; row < nodes.length; row++) {
      if (nodes[row] < 0 || nodes[row] >= shape.size()) {
        throw file.problem(
            Hdf5Layout.ROW_NODE,
            "row %d has node %d of %,d".formatted(row, nodes[row], shape.size()));
      }
      Location location =
          new Location(
              Math.toIntExact(Math.max(0, ranks[row])), Math.toIntExact(Math.max(0, threads[row])));
      rowsByLocation.computeIfAbsent(location, unused -> IntStream.builder()).add(row);
    }
  }

  private List<MetricColumn> columns(int[] rows, ThreadShape part) {
    List<MetricColumn> columns = new ArrayList<>();
    metrics.forEach(
        (metric, sources) -> {
          MetricColumn column = MetricColumn.of(metric);
          for (Map.Entry<Field, StoredColumns.Source> field : sources.entrySet()) {
            Combine combine = field.getKey().combine(metric.combine());
            column = column.with(field.getKey(), byNode(rows, part, field.getValue(), combine));
          }
          columns.add(column);
        });
    columns.addAll(SavedFrames.withheldPartners(columns, description.metadata()));
    SavedFrames.emptyRows(part.positions(), columns, part.shape()).ifPresent(columns::add);
    return columns;
  }

  private double[] byNode(
      int[] rows, ThreadShape part, StoredColumns.Source source, Combine combine) {
    double[] placed = Cells.absent(part.shape().size());
    for (int i = 0; i < rows.length; i++) {
      double value = values[source.column() * nodes.length + rows[i]] * source.factor();
      int node = part.positions()[i];
      placed[node] = Double.isFinite(value) ? combine.apply(placed[node], value) : placed[node];
    }
    return placed;
  }
}
