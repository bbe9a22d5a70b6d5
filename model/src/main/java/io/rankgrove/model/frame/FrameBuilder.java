package io.rankgrove.model.frame;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Metric;
import io.rankgrove.model.Node;
import io.rankgrove.model.internal.tree.Cells;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Builds a frame from nodes, links and rows in any order. Builds once, and is not thread-safe.
 *
 * <pre>{@code
 * FrameBuilder builder = new FrameBuilder().metric(Metric.exclusive("time", "sec"));
 * int main = builder.add(Graph.NO_PARENT, "main");
 * builder.row(main, new Location(0, 0)).set("time", 1.5);
 * GraphFrame frame = builder.build();
 * }</pre>
 */
public final class FrameBuilder {
  private final GraphBuilder graph = new GraphBuilder();
  private final List<Node> nodes = new ArrayList<>();
  private final Map<String, GrowingColumn> columns = new LinkedHashMap<>();
  private final List<Location> runLocations = new ArrayList<>();
  private final IntStream.Builder runStarts = IntStream.builder();
  private final IntStream.Builder rowNodes = IntStream.builder();
  private int rowCount;

  /** Adds a node under a parent's handle, or {@link Graph#NO_PARENT}, and returns its handle. */
  public int add(int parent, String label) {
    return add(parent, label, Map.of(), Map.of());
  }

  /** The same, with the attributes and annotations of a {@link Node}. */
  public int add(
      int parent, String label, Map<String, String> attributes, Map<String, String> annotations) {
    Node above = parent == Graph.NO_PARENT ? null : nodes.get(checked(parent));
    int handle = add(Node.under(above, label, attributes, annotations));
    if (above != null) {
      graph.link(parent, handle);
    }
    return handle;
  }

  /** Adds a node without links. It is a root unless it is linked under another. */
  public int add(Node node) {
    nodes.add(node);
    return graph.add(node);
  }

  /**
   * Adds a call, which may share a node or close a cycle. {@link Graph#NO_PARENT} makes the child a
   * root even if it has callers.
   */
  public FrameBuilder link(int parent, int child) {
    if (parent == Graph.NO_PARENT) {
      graph.markRoot(checked(child));
    } else {
      graph.link(checked(parent), checked(child));
    }
    return this;
  }

  /** Declares the column of a metric's own values. */
  public FrameBuilder metric(Metric metric) {
    return column(ColumnInfo.of(metric));
  }

  /** Declares a column. Means, deviations and ratios follow from their parts without this. */
  public FrameBuilder column(ColumnInfo info) {
    GrowingColumn column = columns.computeIfAbsent(info.name(), unused -> new GrowingColumn(info));
    if (!column.info.equals(info)) {
      throw new BadInputException(
          "the column '" + info.name() + "' is declared twice, in different ways; rename one");
    }
    return this;
  }

  /** Starts a row of a frame without ranks and threads. */
  public FrameBuilder row(int node) {
    return row(node, Location.EVERYWHERE);
  }

  /** Starts a row. Rows of the same node and location merge, as they do in a squash. */
  public FrameBuilder row(int node, Location location) {
    rowNodes.add(checked(node));
    if (runLocations.isEmpty() || !runLocations.get(runLocations.size() - 1).equals(location)) {
      runLocations.add(location);
      runStarts.add(rowCount);
    }
    rowCount++;
    return this;
  }

  /** Sets a number of the row last started. A number that is never set is NaN. */
  public FrameBuilder set(String column, double value) {
    GrowingColumn target = columns.get(column);
    if (target == null || rowCount == 0) {
      throw new IllegalStateException(
          "declare the column '" + column + "' and start a row before setting a number");
    }
    target.resize(rowCount <= target.values.length ? target.values.length : 2 * rowCount);
    target.values[rowCount - 1] = value;
    return this;
  }

  public GraphFrame build() {
    GraphBuilder.Numbered numbered = graph.build();
    Rows unsorted =
        new Rows(
            runLocations, runStarts.add(rowCount).build().toArray(), rowNodes.build().toArray());
    RowMapping mapping =
        RowLayout.map(
            numbered.graph(),
            new RowSource(unsorted, unsorted.all(), numbered.ids(), UnaryOperator.identity()));
    List<Column> given = new ArrayList<>();
    for (GrowingColumn column : columns.values()) {
      column.resize(rowCount);
      given.add(new Column(column.info, column.values));
    }
    return new GraphFrame(
        numbered.graph(), mapping.rows(), MetricColumnGroups.merge(given, mapping), RunInfo.NONE);
  }

  private int checked(int handle) {
    return Objects.checkIndex(handle, nodes.size());
  }

  private static final class GrowingColumn {
    final ColumnInfo info;
    double[] values = {};

    GrowingColumn(ColumnInfo info) {
      this.info = info;
    }

    void resize(int length) {
      if (length != values.length) {
        double[] resized = Cells.absent(length);
        System.arraycopy(values, 0, resized, 0, Math.min(length, values.length));
        values = resized;
      }
    }
  }
}
