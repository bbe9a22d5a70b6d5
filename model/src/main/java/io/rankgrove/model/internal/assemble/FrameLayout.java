package io.rankgrove.model.internal.assemble;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.Edge;
import io.rankgrove.model.Field;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.ColumnInfo;
import io.rankgrove.model.frame.FrameTooLargeException;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.frame.GraphBuilder;
import io.rankgrove.model.frame.Location;
import io.rankgrove.model.frame.Quantity;
import io.rankgrove.model.frame.Rows;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.model.internal.tree.IdUnion;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;

/** Lays cells, which are kept per location and metric, out as the rows and columns of a frame. */
final class FrameLayout {
  private final List<Map<Metric, Cells>> cellsByLocation;
  private final Map<Metric, Set<Field>> fieldsByMetric = new HashMap<>();
  private final GraphBuilder.Numbered numbered;
  private final Rows rows;

  FrameLayout(CallTree tree, SortedMap<Location, Map<Metric, Cells>> cells, Set<Edge> edges) {
    cellsByLocation = List.copyOf(cells.values());
    List<int[]> nodesByLocation = cellsByLocation.stream().map(FrameLayout::nodesOf).toList();
    BitSet used = new BitSet(tree.size());
    int[] starts = new int[cells.size() + 1];
    for (int location = 0; location < cells.size(); location++) {
      Arrays.stream(nodesByLocation.get(location)).forEach(used::set);
      starts[location + 1] = starts[location] + nodesByLocation.get(location).length;
      for (Map.Entry<Metric, Cells> own : cellsByLocation.get(location).entrySet()) {
        fieldsByMetric
            .computeIfAbsent(own.getKey(), metric -> EnumSet.noneOf(Field.class))
            .addAll(own.getValue().fields().keySet());
      }
    }
    numbered = TreeGraphs.of(tree, used, edges);
    int[] nodes = new int[starts[cells.size()]];
    for (int location = 0; location < cells.size(); location++) {
      int[] own = nodesByLocation.get(location);
      int start = starts[location];
      if (location > 0 && Arrays.equals(own, nodesByLocation.get(location - 1))) {
        System.arraycopy(nodes, starts[location - 1], nodes, start, own.length);
      } else {
        for (int i = 0; i < own.length; i++) {
          nodes[start + i] = numbered.ids()[own[i]];
        }
        Arrays.sort(nodes, start, start + own.length);
      }
    }
    rows = new Rows(List.copyOf(cells.keySet()), starts, nodes);
  }

  Graph graph() {
    return numbered.graph();
  }

  Rows rows() {
    return rows;
  }

  Set<Metric> metrics() {
    return fieldsByMetric.keySet();
  }

  /** Every metric's columns, under the names that it is shown by. Frees the cells. */
  List<Column> columns(Map<Metric, Metric> shownAs, Limits limits) {
    long fields = fieldsByMetric.values().stream().mapToLong(Set::size).sum();
    FrameTooLargeException.check(fields * rows.size(), limits);
    Map<String, Column> byName = new LinkedHashMap<>();
    for (Map.Entry<Metric, Metric> shown : shownAs.entrySet()) {
      for (Map.Entry<Quantity, double[]> numbers : quantities(shown.getKey()).entrySet()) {
        ColumnInfo info = new ColumnInfo(shown.getValue(), numbers.getKey());
        // A metric and its partner share the name of their laps, and a metric that the source
        // named like a statistic keeps that name.
        if (info.isMetric() || !byName.containsKey(info.name())) {
          byName.put(info.name(), new Column(info, numbers.getValue()));
        }
      }
    }
    return List.copyOf(byName.values());
  }

  private Map<Quantity, double[]> quantities(Metric metric) {
    Map<Field, double[]> fields = scatter(metric);
    Map<Quantity, double[]> quantities = new EnumMap<>(Quantity.class);
    for (Quantity quantity : Quantity.values()) {
      quantity
          .field(metric)
          .map(fields::get)
          .ifPresent(numbers -> quantities.put(quantity, numbers));
    }
    double[] values = quantities.get(Quantity.VALUE);
    if (values != null && metric.scale() != 1) {
      Arrays.setAll(values, row -> values[row] / metric.scale());
    }
    quantities.putAll(Quantity.compute(metric, quantities));
    return quantities;
  }

  private Map<Field, double[]> scatter(Metric metric) {
    Map<Field, double[]> fields = new EnumMap<>(Field.class);
    requireNonNull(fieldsByMetric.get(metric))
        .forEach(field -> fields.put(field, Cells.absent(rows.size())));
    int[] rowOfNode = new int[graph().size()];
    int[] ids = numbered.ids();
    for (int location = 0; location < cellsByLocation.size(); location++) {
      Cells cells = cellsByLocation.get(location).remove(metric);
      if (cells != null) {
        for (int row = rows.start(location); row < rows.end(location); row++) {
          rowOfNode[rows.node(row)] = row;
        }
        for (Map.Entry<Field, double[]> field : cells.fields().entrySet()) {
          double[] column = requireNonNull(fields.get(field.getKey()));
          double[] numbers = field.getValue();
          for (int i = 0; i < numbers.length; i++) {
            column[rowOfNode[ids[cells.nodes()[i]]]] = numbers[i];
          }
        }
      }
    }
    return fields;
  }

  private static int[] nodesOf(Map<Metric, Cells> cellsByMetric) {
    return cellsByMetric.values().stream()
        .map(Cells::nodes)
        .reduce((a, b) -> Arrays.equals(a, b) ? a : IdUnion.of(a, b).ids())
        .orElseThrow();
  }
}
