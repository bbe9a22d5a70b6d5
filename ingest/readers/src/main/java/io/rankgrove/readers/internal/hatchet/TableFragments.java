package io.rankgrove.readers.internal.hatchet;

import io.rankgrove.model.Field;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.frame.Location;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.SavedFrames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
      RowTable table,
      List<String> index,
      Function<String, Metric> declare,
      Map<String, String> metadata,
      ReadOptions options,
      FragmentMaker out) {
    metadata.forEach(out::metadata);
    VertexShape shape = VertexShape.of(roots);
    SortedMap<Location, List<Integer>> rowsByLocation = table.rowsByLocation();
    SavedFrames.declare(rowsByLocation.keySet(), index, options, out);
    if (table.infinities() > 0) {
      out.warn("infinite values were left out: " + table.infinities());
    }

    Set<String> names = table.metricNames();
    List<String> laps = names.stream().map(TableFragments::lapsOf).filter(names::contains).toList();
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
          columns.addAll(SavedFrames.withheldPartners(columns, metadata));
          SavedFrames.emptyRows(table.positions(rows, shape), columns, shape.shape())
              .ifPresent(columns::add);
          out.add(
              options.rank().orElse(location.rank()), location.thread(), shape.shape(), columns);
        });
  }

  /** The metric of a column. As in Hatchet, the name decides the form of one in neither list. */
  static Metric listed(String name, Set<String> inclusive, Set<String> exclusive, String unit) {
    return inclusive.contains(name) || (!exclusive.contains(name) && name.contains("(inc)"))
        ? Metric.inclusive(name, unit)
        : Metric.exclusive(name, unit);
  }

  private static String lapsOf(String metric) {
    return LAPS + Metric.baseName(metric);
  }
}
