package io.rankgrove.readers.internal.hatchet;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.frame.Location;
import io.rankgrove.model.internal.Cells;
import io.rankgrove.model.internal.MetricNames;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.Fragments;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Function;

/** Turns a table and its graph into a fragment per rank and thread. */
final class TableFragments {
  private static final String LAPS = "laps.";

  private TableFragments() {}

  /**
   * Sends the table.
   *
   * @param index the names of the table's key columns
   * @param declare gives the metric of a column
   */
  static void send(
      List<Vertex> roots,
      Table table,
      List<String> index,
      Function<String, Metric> declare,
      ReadOptions options,
      Fragments out) {
    VertexShape shape = VertexShape.of(roots);
    SortedMap<Location, List<Integer>> rowsByLocation = table.rowsByLocation();
    int[] ranks = rowsByLocation.keySet().stream().mapToInt(Location::rank).distinct().toArray();
    if (ranks.length > 1 && options.rank().isPresent()) {
      throw new BadInputException("the file holds " + ranks.length + " ranks; leave --rank out");
    }
    if (ranks.length > 1 && ranks[ranks.length - 1] == ranks.length - 1) {
      out.wholeRun(ranks.length);
    }
    out.metadata(
        Fragment.INDEX, String.join(",", index) + (options.rank().isPresent() ? ",rank" : ""));
    if (table.infinities() > 0) {
      out.metadata(Fragment.WARNING, "infinite values were left out: " + table.infinities());
    }

    Set<String> names = table.metricNames();
    Set<String> laps = new HashSet<>(names.stream().map(TableFragments::lapsOf).toList());
    laps.retainAll(names);
    List<Metric> metrics =
        names.stream().filter(name -> !laps.contains(name)).map(declare).toList();
    rowsByLocation.forEach(
        (location, rows) -> {
          List<MetricColumn> columns = new ArrayList<>();
          for (Metric metric : metrics) {
            MetricColumn column =
                MetricColumn.of(metric, table.byPosition(metric.name(), rows, shape));
            String counts = lapsOf(metric.name());
            columns.add(
                laps.contains(counts)
                    ? column.with(Field.LAPS, table.byPosition(counts, rows, shape))
                    : column);
          }
          emptyRows(table.positions(rows, shape), columns, shape).ifPresent(columns::add);
          out.add(
              options.rank().orElse(location.rank()), location.thread(), shape.shape(), columns);
        });
  }

  private static Optional<MetricColumn> emptyRows(
      int[] rows, List<MetricColumn> columns, VertexShape shape) {
    List<double[]> fields = columns.stream().flatMap(c -> c.fields().values().stream()).toList();
    int[] empty =
        Arrays.stream(rows)
            .filter(at -> fields.stream().allMatch(field -> Double.isNaN(field[at])))
            .toArray();
    if (empty.length == 0) {
      return Optional.empty();
    }
    double[] marks = Cells.absent(shape.shape().size());
    Arrays.stream(empty).forEach(at -> marks[at] = 1);
    return Optional.of(MetricColumn.of(MetricNames.EMPTY_ROW, marks));
  }

  static Metric metric(String name, boolean inclusive, String unit) {
    return inclusive ? Metric.inclusive(name, unit) : Metric.exclusive(name, unit);
  }

  /** Hatchet's rule where no list says which metrics are inclusive. */
  static boolean isNamedInclusive(String name) {
    return name.contains("(inc)");
  }

  private static String lapsOf(String metric) {
    return LAPS + Metric.baseName(metric);
  }
}
