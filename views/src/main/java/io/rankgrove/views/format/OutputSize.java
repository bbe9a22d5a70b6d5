package io.rankgrove.views.format;

import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.frame.Rows;
import java.util.List;
import java.util.stream.IntStream;

/** Estimates the bytes of an output. A path or an indent per row is quadratic in a tree's depth. */
record OutputSize(Graph graph, Rows rows, int levels) {
  private static final int NUMBER_BYTES = 16;
  private static final int SEPARATOR_BYTES = 3;

  long withPaths(List<Column> columns) {
    return withPaths(nodeOfEachRow(), columns);
  }

  long folded(StyledFrame view) {
    List<Column> columns = ColumnChoice.leading(view, false);
    double[] values = ColumnChoice.firstByNode(view.frame(), columns);
    return withPaths(FoldedWriter.nodesWithALine(graph, values).stream(), columns);
  }

  private long withPaths(IntStream nodes, List<Column> columns) {
    long values = valueBytes(columns);
    long[] paths = new long[graph.size()];
    for (int id = 0; id < paths.length; id++) {
      boolean below = graph.parent(id) != Graph.NO_PARENT;
      paths[id] = nameBytes(id) + (below ? paths[graph.parent(id)] : 0);
    }
    return nodes.mapToLong(id -> paths[id] + values).sum();
  }

  long indented(List<Column> columns) {
    long values = valueBytes(columns);
    return nodeOfEachRow()
        .filter(id -> graph.depth(id) < levels)
        .mapToLong(id -> (long) SEPARATOR_BYTES * graph.depth(id) + nameBytes(id) + values)
        .sum();
  }

  /** A row refers to each function of its stack by a number. */
  long stacks(int metrics) {
    return IntStream.range(0, graph.size()).mapToLong(this::nameBytes).sum()
        + nodeOfEachRow()
            .mapToLong(id -> (graph.depth(id) + 1L) * Integer.BYTES + (long) metrics * NUMBER_BYTES)
            .sum();
  }

  long dense(List<Column> columns) {
    long names = IntStream.range(0, graph.size()).mapToLong(this::nameBytes).sum();
    return rows.locations().size() * (names + graph.size() * valueBytes(columns));
  }

  long packed(List<Column> columns) {
    return IntStream.range(0, graph.size()).mapToLong(this::nameBytes).sum()
        + rows.size() * (3L * Integer.BYTES + (long) Double.BYTES * columns.size());
  }

  private IntStream nodeOfEachRow() {
    return IntStream.range(0, rows.size()).map(rows::node);
  }

  private long nameBytes(int id) {
    return (long) graph.node(id).name().length() + SEPARATOR_BYTES;
  }

  private static long valueBytes(List<Column> columns) {
    return columns.stream().mapToLong(column -> (long) column.name().length() + NUMBER_BYTES).sum();
  }
}
