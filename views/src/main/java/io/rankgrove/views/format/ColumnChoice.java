package io.rankgrove.views.format;

import io.rankgrove.model.Metric;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Quantity;
import io.rankgrove.model.internal.tree.Cells;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Chooses the columns to write, where the user has not. */
final class ColumnChoice {

  private static final Set<Quantity> PLAIN =
      Set.of(Quantity.VALUE, Quantity.LAPS, Quantity.TOTAL, Quantity.PLAIN);

  private ColumnChoice() {}

  /** The chosen columns, or else all. */
  static List<Column> all(StyledFrame view) {
    return chosenOr(view, view.frame().columns());
  }

  /** The chosen columns, or else those that other tools can add up. */
  static List<Column> plain(StyledFrame view) {
    return chosenOr(
        view,
        view.frame().columns().stream().filter(c -> PLAIN.contains(c.info().quantity())).toList());
  }

  /** The chosen columns, or else the default metric's inclusive and exclusive values. */
  static List<Column> leading(StyledFrame view, boolean inclusiveFirst) {
    GraphFrame frame = view.frame();
    String base = frame.columns().isEmpty() ? "" : Metric.baseName(frame.defaultMetric().name());
    return chosenOr(
        view,
        frame.columns().stream()
            .filter(column -> Metric.baseName(column.name()).equals(base))
            .sorted(Comparator.comparing(column -> column.info().inclusive() != inclusiveFirst))
            .toList());
  }

  /** The leading columns, each with its other form if the frame has one. */
  static List<Column> inBothForms(StyledFrame view) {
    Set<String> chosen =
        leading(view, true).stream()
            .map(c -> Metric.baseName(c.name()))
            .collect(Collectors.toSet());
    return view.frame().columns().stream()
        .filter(column -> chosen.contains(Metric.baseName(column.name())))
        .toList();
  }

  /** The frame with only the chosen metrics, in both forms and with their laps and statistics. */
  static GraphFrame narrowed(StyledFrame view) {
    Set<String> chosen = all(view).stream().map(ColumnChoice::family).collect(Collectors.toSet());
    return view.frame()
        .select(
            view.frame().columns().stream()
                .filter(column -> chosen.contains(family(column)))
                .map(Column::name)
                .toArray(String[]::new));
  }

  /** The sorted names of the inclusive or the exclusive metrics among these columns. */
  static List<String> metricNames(List<Column> columns, boolean inclusive) {
    return columns.stream()
        .filter(column -> column.info().isMetric() && column.info().inclusive() == inclusive)
        .map(Column::name)
        .sorted()
        .toList();
  }

  static Map<String, String> units(List<Column> columns) {
    Map<String, String> units = new TreeMap<>();
    columns.forEach(column -> units.put(column.name(), column.info().unit()));
    return units;
  }

  /** A column by node id, for a frame of one location; NaN for a node without a row. */
  static double[] byNode(GraphFrame frame, Column column) {
    double[] values = Cells.absent(frame.graph().size());
    for (int row = 0; row < frame.rows().size(); row++) {
      values[frame.rows().node(row)] = column.get(row);
    }
    return values;
  }

  /** The first column by node id; all NaN if there is none. */
  static double[] firstByNode(GraphFrame frame, List<Column> columns) {
    return columns.isEmpty() ? Cells.absent(frame.graph().size()) : byNode(frame, columns.get(0));
  }

  private static String family(Column column) {
    return Metric.baseName(column.info().metric().name());
  }

  private static List<Column> chosenOr(StyledFrame view, List<Column> fallback) {
    List<String> chosen = view.style().metrics();
    return chosen.isEmpty()
        ? fallback
        : chosen.stream().map(view.frame()::column).distinct().toList();
  }
}
