package io.rankgrove.model.frame;

import io.rankgrove.model.BadInputException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** A call graph with a table of numbers per node, rank and thread. Immutable and columnar. */
public final class GraphFrame {
  private final Graph graph;
  private final Rows rows;
  private final List<Column> columns;
  private final RunInfo run;

  public GraphFrame(Graph graph, Rows rows, List<Column> columns, RunInfo run) {
    this.graph = graph;
    this.rows = rows;
    this.columns = List.copyOf(columns);
    this.run = run;
  }

  public Graph graph() {
    return graph;
  }

  public Rows rows() {
    return rows;
  }

  public List<Column> columns() {
    return columns;
  }

  public RunInfo run() {
    return run;
  }

  public Optional<Column> findColumn(String name) {
    return columns.stream().filter(column -> column.name().equals(name)).findFirst();
  }

  /**
   * The column with this name.
   *
   * @throws BadInputException listing the known columns, if there is none
   */
  public Column column(String name) {
    return findColumn(name)
        .orElseThrow(
            () ->
                new BadInputException(
                    "no metric is named '"
                        + name
                        + "'; the known ones are: "
                        + columns.stream().map(Column::name).collect(Collectors.joining(", "))));
  }
}
