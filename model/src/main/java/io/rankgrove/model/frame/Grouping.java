package io.rankgrove.model.frame;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Node;
import io.rankgrove.model.internal.tree.Cells;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Makes one node of all that share a column's value, linked wherever its members were. A sum of
 * inclusive values counts nested members once.
 */
final class Grouping {
  private static final String NO_VALUE = "(none)";

  private final GraphFrame frame;
  private final Graph graph;
  private final RowMapping mapping;
  private final NestedMembers nested;

  private Grouping(GraphFrame frame, GraphBuilder.Numbered groups) {
    this.frame = frame;
    graph = groups.graph();
    mapping = RowLayout.map(graph, RowSource.of(frame).toNodes(groups.ids()));
    nested = new NestedMembers(frame, groups.ids());
  }

  static GraphFrame merge(GraphFrame frame, String by) {
    GraphBuilder.Numbered groups = groups(frame, by);
    return frame.withinRanks(ranks -> new Grouping(ranks, groups).merge());
  }

  static GraphFrame aggregate(GraphFrame frame, String by, Reduction reduction) {
    GraphBuilder.Numbered groups = groups(frame, by);
    return frame.combiningNodes(
        List.of(reduction), ranks -> new Grouping(ranks, groups).aggregate(reduction));
  }

  static GraphFrame aggregate(
      GraphFrame frame, String by, Map<String, ? extends Reduction> reductions) {
    GraphBuilder.Numbered groups = groups(frame, by);
    Map<String, Reduction> byName = new HashMap<>();
    reductions.forEach((name, reduction) -> byName.put(frame.column(name).name(), reduction));
    return frame.combiningNodes(
        byName.values(), ranks -> new Grouping(ranks, groups).aggregate(byName));
  }

  private static GraphBuilder.Numbered groups(GraphFrame frame, String by) {
    Graph old = frame.graph();
    Optional<String> textKey = frame.resolveText(by);
    String type = textKey.orElseGet(() -> numeric(frame, by).name());
    IntFunction<@Nullable String> values =
        textKey.isPresent() ? id -> old.text(id, type) : numbersByNode(frame, numeric(frame, by));
    GraphBuilder builder = new GraphBuilder();
    Map<String, Integer> groups = new HashMap<>();
    int[] handles = new int[old.size()];
    for (int id = 0; id < old.size(); id++) {
      handles[id] =
          groups.computeIfAbsent(
              Objects.requireNonNullElse(values.apply(id), NO_VALUE),
              name -> builder.add(Node.under(null, name, Map.of("type", type), Map.of())));
    }
    for (int id = 0; id < old.size(); id++) {
      for (int child : old.callees(id)) {
        if (handles[id] != handles[child]) {
          builder.link(handles[id], handles[child]);
        }
      }
    }
    Arrays.stream(old.roots()).forEach(root -> builder.markRoot(handles[root]));
    return builder.build().through(handles);
  }

  private GraphFrame merge() {
    return of(MetricColumnGroups.merge(countedOnce(measuredColumns(), Aggregate.SUM), mapping));
  }

  private GraphFrame aggregate(Reduction reduction) {
    return of(
        MetricColumnGroups.reduce(countedOnce(measuredColumns(), reduction), mapping, reduction));
  }

  /** A metric brings its laps and statistics along, unless those are named themselves. */
  private GraphFrame aggregate(Map<String, Reduction> byName) {
    List<Column> ofMetrics = new ArrayList<>();
    List<Column> others = new ArrayList<>();
    for (Column column : frame.columns()) {
      Reduction reduction = byName.get(column.name());
      if (reduction != null && column.info().isMetric()) {
        ofMetrics.addAll(
            MetricColumnGroups.reduce(
                countedOnce(frame.select(column.name()).columns(), reduction), mapping, reduction));
      } else if (reduction != null) {
        others.add(new Column(column.info(), mapping.reduce(column.values(), reduction)));
      }
    }
    return of(MetricColumnGroups.replace(ofMetrics, others));
  }

  private List<Column> countedOnce(List<Column> columns, Reduction reduction) {
    return reduction == Aggregate.SUM ? nested.countedOnce(columns) : columns;
  }

  private List<Column> measuredColumns() {
    return frame.columns().stream()
        .filter(
            column ->
                column.info().quantity() != Quantity.PLAIN
                    || column.name().equals(GraphFrame.MISSING_NODE))
        .toList();
  }

  private GraphFrame of(List<Column> columns) {
    return new GraphFrame(graph, mapping.rows(), columns, frame.run());
  }

  private static Column numeric(GraphFrame frame, String name) {
    return frame
        .resolveColumn(name)
        .orElseThrow(() -> frame.unknownColumn(name, frame.graph().textKeys()));
  }

  private static IntFunction<@Nullable String> numbersByNode(GraphFrame frame, Column column) {
    double[] numbers = Cells.absent(frame.graph().size());
    for (int row = 0; row < frame.rows().size(); row++) {
      int node = frame.rows().node(row);
      double value = column.get(row);
      if (value < numbers[node] || value > numbers[node]) {
        throw new BadInputException(
            String.format(
                "cannot group by '%s', which differs between the rows of '%s'; reduce or collapse"
                    + " the frame first",
                column.name(), frame.graph().node(node).name()));
      }
      numbers[node] = Combine.MAX.apply(numbers[node], value);
    }
    return id -> Double.isNaN(numbers[id]) ? null : format(numbers[id]);
  }

  private static String format(double number) {
    return Double.isInfinite(number)
        ? Double.toString(number)
        : BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
  }
}
