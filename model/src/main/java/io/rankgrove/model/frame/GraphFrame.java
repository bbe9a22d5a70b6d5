package io.rankgrove.model.frame;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Internal;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * A call graph with a table of numbers per node, rank and thread. Immutable and columnar: every
 * operation returns a new frame, and throws {@link BadInputException} if it cannot apply.
 */
public final class GraphFrame {
  /** The column that tells which of two unified frames had a node. Absent if both had all. */
  public static final String MISSING_NODE = "_missing_node";

  public static final int ON_BOTH_SIDES = 0;
  public static final int ONLY_LEFT = 1;
  public static final int ONLY_RIGHT = 2;

  /** Two frames on one graph. The left has gained a row of NaN wherever only the right has one. */
  public record Unified(GraphFrame left, GraphFrame right) {}

  private final Graph graph;
  private final Rows rows;
  private final List<Column> columns;
  private final ColumnNames names;
  private final RunInfo run;

  @Internal
  public GraphFrame(Graph graph, Rows rows, List<Column> columns, RunInfo run) {
    this.graph = graph;
    this.rows = rows;
    this.columns = List.copyOf(columns);
    this.names = new ColumnNames(this.columns);
    this.run = run;
  }

  /**
   * A frame from Hatchet's literal: a map per root, with {@code frame}, {@code metrics}, {@code
   * attributes} and {@code children}.
   */
  public static GraphFrame fromLiteral(List<? extends Map<String, ?>> roots) {
    return Literals.fromLiteral(roots);
  }

  /**
   * A frame from a list per root, each a name and then its children. Every node has a {@code time}
   * of 1. The same list instance in several places is a shared node.
   */
  public static GraphFrame fromLists(List<?>... roots) {
    return Literals.fromLists(List.of(roots));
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

  /** The column with exactly this name. */
  public Optional<Column> findColumn(String name) {
    return Optional.ofNullable(names.exactly(name));
  }

  /** The one column that a typed name can mean, such as {@code Time(inc)} or {@code time (exc)}. */
  public Optional<Column> resolveColumn(String name) {
    return Optional.ofNullable(names.loosely(name));
  }

  /** The key of {@link Graph#text} that a typed name means, unless a column has that very name. */
  @Internal
  public Optional<String> resolveText(String name) {
    Set<String> keys = findColumn(name).isPresent() ? Set.of() : graph.textKeys();
    return keys.contains(name)
        ? Optional.of(name)
        : keys.stream().filter(name::equalsIgnoreCase).findFirst();
  }

  /** The column that {@link #resolveColumn} finds. If there is none, the error lists them all. */
  public Column column(String name) {
    Column column = names.loosely(name);
    if (column == null) {
      throw unknownColumn(name, List.of());
    }
    return column;
  }

  /** The error for a name that is neither a column nor one of the other names that would do. */
  @Internal
  public BadInputException unknownColumn(String name, Collection<String> otherNames) {
    BadInputException unknown = names.unknown(name, otherNames);
    String why = run.metadata().get(RunInfo.MISSING_METRICS);
    return why == null ? unknown : unknown.after(why + ", so ");
  }

  /** The names of the inclusive metrics, sorted. Laps and statistics are not among them. */
  public List<String> inclusiveMetrics() {
    return metrics().filter(c -> c.info().inclusive()).map(Column::name).sorted().toList();
  }

  /** The names of the exclusive metrics, sorted. */
  public List<String> exclusiveMetrics() {
    return metrics().filter(c -> !c.info().inclusive()).map(Column::name).sorted().toList();
  }

  /** The column that the run's metadata names, else {@code time}, else the first metric. */
  public Column defaultMetric() {
    return Optional.ofNullable(run.metadata().get(Fragment.DEFAULT_METRIC))
        .flatMap(this::resolveColumn)
        .or(() -> findColumn("time"))
        .or(() -> Stream.concat(metrics(), columns.stream()).findFirst())
        .orElseThrow(() -> new BadInputException("the frame has no metrics"));
  }

  public GraphFrame withDefaultMetric(String name) {
    Map<String, String> metadata = new TreeMap<>(run.metadata());
    metadata.put(Fragment.DEFAULT_METRIC, column(name).name());
    return withRun(new RunInfo(run.parameters(), metadata, run.status(), run.warnings()));
  }

  @Internal
  public GraphFrame withRun(RunInfo other) {
    return new GraphFrame(graph, rows, columns, other);
  }

  /** Adds a column computed row by row, or replaces the one of its name. */
  public GraphFrame withColumn(ColumnInfo info, ToDoubleFunction<Row> formula) {
    double[] values = new double[rows.size()];
    forEachRow(row -> values[row.index()] = formula.applyAsDouble(row));
    return withColumns(MetricColumnGroups.replace(columns, List.of(new Column(info, values))));
  }

  /** Keeps only these columns. A metric keeps its laps, its statistics and its parts. */
  public GraphFrame select(String... columnNames) {
    List<ColumnInfo> chosen = Arrays.stream(columnNames).map(n -> column(n).info()).toList();
    return withColumns(
        columns.stream()
            .filter(
                c -> chosen.contains(c.info()) || chosen.contains(ColumnInfo.of(c.info().metric())))
            .toList());
  }

  /** Visits the rows by location, and within a location in pre-order. */
  public void forEachRow(Consumer<Row> action) {
    Row.forEach(this, action);
  }

  /** The positions of the rows that pass. */
  public BitSet rowsWhere(Predicate<Row> predicate) {
    BitSet passing = new BitSet(rows.size());
    forEachRow(
        row -> {
          if (predicate.test(row)) {
            passing.set(row.index());
          }
        });
    return passing;
  }

  /** The rows of one rank, without the subtrees that it never ran. */
  public GraphFrame selectRank(int rank) {
    return LocationSelection.select(this, "rank", Location::rank, rank);
  }

  /** The rows of one thread of every rank, without the subtrees that it never ran. */
  public GraphFrame selectThread(int thread) {
    return LocationSelection.select(this, "thread", Location::thread, thread);
  }

  /**
   * timemory's merge: each column by its own rule, and thread-scoped metrics keep their threads.
   */
  public GraphFrame collapse(Collapse collapse) {
    return collapse == Collapse.NONE ? this : Collapsing.collapse(this, collapse);
  }

  /** One row per node, from the rows that it has. Per-call statistics are pooled. */
  public GraphFrame reduce(Reduction reduction) {
    return reduce(Collapse.ALL, reduction);
  }

  /** The same over threads alone, or over ranks alone. */
  public GraphFrame reduce(Collapse over, Reduction reduction) {
    return Collapsing.reduce(this, over, reduction);
  }

  /** Keeps the rows that pass, squashes, and updates inclusive values. */
  public GraphFrame filter(Predicate<Row> predicate) {
    return filter(predicate, Squash.UPDATE_INCLUSIVE);
  }

  /** Keeps the rows that pass. It is an error if none does. */
  public GraphFrame filter(Predicate<Row> predicate, Squash squash) {
    return Filtering.filter(this, rowsWhere(predicate), "the filter", squash);
  }

  /** Keeps the rows of a query or condition, squashes, and updates inclusive values. */
  public GraphFrame filter(Selection selection) {
    return filter(selection, Squash.UPDATE_INCLUSIVE);
  }

  /** Keeps the rows of a query or condition. It is an error if there are none. */
  public GraphFrame filter(Selection selection, Squash squash) {
    return Filtering.filter(this, selection.rows(this), selection.describe(), squash);
  }

  /** Drops the nodes without rows, merges equal siblings, and updates inclusive values. */
  public GraphFrame squash() {
    return squash(Squash.UPDATE_INCLUSIVE);
  }

  public GraphFrame squash(Squash squash) {
    return Filtering.keep(this, rows.all(), squash);
  }

  /** Adds the children's totals to each row, so that a shared node counts once per path. */
  public GraphFrame subtreeSum(String column, String output) {
    return subtreeSum(Map.of(column, output), Aggregate.SUM);
  }

  /** The same for several columns, each mapped to its output name, which may be its own. */
  public GraphFrame subtreeSum(Map<String, String> outputs, Reduction reduction) {
    Descendants below = Descendants.of(this);
    return Sums.total(this, outputs, reduction, values -> below.subtree(values, reduction));
  }

  /** Adds each distinct descendant to each row once. */
  public GraphFrame subgraphSum(String column, String output) {
    return subgraphSum(Map.of(column, output), Aggregate.SUM);
  }

  /** The same for several columns, each mapped to its output name, which may be its own. */
  public GraphFrame subgraphSum(Map<String, String> outputs, Reduction reduction) {
    Descendants below = Descendants.of(this);
    return Sums.total(this, outputs, reduction, values -> below.subgraph(values, reduction));
  }

  /** Writes each exclusive metric's subgraph sum as its inclusive partner. */
  public GraphFrame updateInclusive() {
    return Sums.inclusive(this);
  }

  /**
   * Gives each inclusive metric that lacks one an exclusive partner: its own less its children's.
   */
  public GraphFrame generateExclusive() {
    return generateExclusive(inclusiveMetrics());
  }

  /** The same for these inclusive metrics only. */
  public GraphFrame generateExclusive(Collection<String> inclusiveMetrics) {
    return Sums.exclusive(this, inclusiveMetrics);
  }

  /** Puts both frames on the union of their graphs. */
  public Unified unify(GraphFrame right) {
    return Alignment.unify(this, right);
  }

  /** Row by row, in this frame's units. What one side lacks counts as 0. */
  public GraphFrame add(GraphFrame right) {
    return Arithmetic.ADD.apply(this, right);
  }

  /** Row by row, in this frame's units. What one side lacks counts as 0. */
  public GraphFrame subtract(GraphFrame right) {
    return Arithmetic.SUBTRACT.apply(this, right);
  }

  /** Row by row. What one side lacks gives NaN. */
  public GraphFrame multiply(GraphFrame right) {
    return Arithmetic.MULTIPLY.apply(this, right);
  }

  /** Row by row. What one side lacks gives NaN, and so does 0/0. */
  public GraphFrame divide(GraphFrame right) {
    return Arithmetic.DIVIDE.apply(this, right);
  }

  /** One node per value of a column or node text, with every metric reduced per location. */
  public GraphFrame groupBy(String column, Reduction reduction) {
    return new Grouping(this, column).aggregate(reduction);
  }

  /**
   * The same with each column's own rule, as in a squash: values add, and extremes stay extreme.
   */
  public GraphFrame groupBy(String column) {
    return new Grouping(this, column).merge();
  }

  /** The same with a reduction per column. Columns that are not named are left out. */
  public GraphFrame groupBy(String column, Map<String, ? extends Reduction> reductions) {
    return new Grouping(this, column).aggregate(reductions);
  }

  GraphFrame withColumns(List<Column> others) {
    return new GraphFrame(graph, rows, others, run);
  }

  /** This frame's rows on another graph or at other locations, merged where they meet. */
  GraphFrame moved(Graph target, RowSource source) {
    RowMapping mapping = RowLayout.map(target, source);
    return new GraphFrame(target, mapping.rows(), MetricColumnGroups.merge(columns, mapping), run);
  }

  private Stream<Column> metrics() {
    return columns.stream().filter(column -> column.info().isMetric());
  }
}
