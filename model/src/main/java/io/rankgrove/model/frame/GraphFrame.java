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
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A call graph with a table of numbers per node, rank and thread. Immutable and columnar: every
 * operation returns a new frame, and throws {@link BadInputException} if it cannot apply.
 *
 * <p>A frame that is reduced by anything but a sum, a ratio and a product keep the rows that they
 * came from, while the heap has room. Later operations add values within each rank, thread and
 * operand, and then compute the result again.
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
  private final @Nullable RankStatistic statistic;

  @Internal
  public GraphFrame(Graph graph, Rows rows, List<Column> columns, RunInfo run) {
    this(graph, rows, columns, run, null);
  }

  private GraphFrame(
      Graph graph,
      Rows rows,
      List<Column> columns,
      RunInfo run,
      @Nullable RankStatistic statistic) {
    this.graph = graph;
    this.rows = rows;
    this.columns = List.copyOf(columns);
    this.names = new ColumnNames(this.columns);
    this.run = run;
    this.statistic = statistic;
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
    return new GraphFrame(graph, rows, columns, other, statistic);
  }

  /** Adds a column computed row by row, or replaces the one of its name. */
  public GraphFrame withColumn(ColumnInfo info, ToDoubleFunction<Row> formula) {
    double[] values = new double[rows.size()];
    forEachRow(row -> values[row.index()] = formula.applyAsDouble(row));
    GraphFrame added = withColumns(List.of(new Column(info, values)));
    GraphFrame result = withColumns(MetricColumnGroups.replace(columns, added.columns));
    // A formula of reduced numbers says nothing of single ranks, but a plain column is never added.
    return info.quantity() == Quantity.PLAIN
        ? RankStatistic.combined(result, this, added, Alignment::overlay)
        : withRanksLost(result);
  }

  /** Keeps only these columns. A metric keeps its laps, its statistics and its parts. */
  public GraphFrame select(String... columnNames) {
    return selecting(Arrays.stream(columnNames).map(n -> column(n).info()).toList());
  }

  GraphFrame selecting(List<ColumnInfo> chosen) {
    GraphFrame result = keeping(chosen);
    if (statistic == null || result.columns.size() == columns.size() || !statistic.hasInputs()) {
      return result.withStatistic(statistic);
    }
    result = result.withStatistic(statistic.changed(ranks -> ranks.keeping(chosen)));
    // The formula of two operands writes this column anew.
    return findColumn(MISSING_NODE).isPresent() && result.findColumn(MISSING_NODE).isEmpty()
        ? RankStatistic.apply(result, GraphFrame::withoutMissingNode)
        : result;
  }

  private GraphFrame withoutMissingNode() {
    return withColumns(columns.stream().filter(c -> !c.name().equals(MISSING_NODE)).toList());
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
    return collapse == Collapse.NONE
        ? this
        : RankStatistic.apply(this, frame -> Collapsing.collapse(frame, collapse));
  }

  /** One row per node, from the rows that it has. Per-call statistics are pooled. */
  public GraphFrame reduce(Reduction reduction) {
    return reduce(Collapse.ALL, reduction);
  }

  /** The same over threads alone, or over ranks alone. */
  public GraphFrame reduce(Collapse over, Reduction reduction) {
    return RankStatistic.reduce(this, over, reduction);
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
    return Sums.total(this, outputs, reduction, Descendants::subtree);
  }

  /** Adds each distinct descendant to each row once. */
  public GraphFrame subgraphSum(String column, String output) {
    return subgraphSum(Map.of(column, output), Aggregate.SUM);
  }

  /** The same for several columns, each mapped to its output name, which may be its own. */
  public GraphFrame subgraphSum(Map<String, String> outputs, Reduction reduction) {
    return Sums.total(this, outputs, reduction, Descendants::subgraph);
  }

  /** Writes each exclusive metric's subgraph sum as its inclusive partner. */
  public GraphFrame updateInclusive() {
    return withinRanks(Sums::inclusive);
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
    Unified both = Alignment.unify(this, right);
    return new Unified(
        RankStatistic.combined(both.left(), this, right, (a, b) -> Alignment.unify(a, b).left()),
        RankStatistic.combined(both.right(), this, right, (a, b) -> Alignment.unify(a, b).right()));
  }

  /** Row by row, in this frame's units. What one side lacks counts as 0. */
  public GraphFrame add(GraphFrame right) {
    return RankStatistic.calculate(this, Arithmetic.ADD, right);
  }

  /** Row by row, in this frame's units. What one side lacks counts as 0. */
  public GraphFrame subtract(GraphFrame right) {
    return RankStatistic.calculate(this, Arithmetic.SUBTRACT, right);
  }

  /** Row by row. What one side lacks gives NaN. */
  public GraphFrame multiply(GraphFrame right) {
    return RankStatistic.calculate(this, Arithmetic.MULTIPLY, right);
  }

  /** Row by row. What one side lacks gives NaN, and so does 0/0. */
  public GraphFrame divide(GraphFrame right) {
    return RankStatistic.calculate(this, Arithmetic.DIVIDE, right);
  }

  /** One node per value of a column or node text, with every metric reduced per location. */
  public GraphFrame groupBy(String column, Reduction reduction) {
    return Grouping.aggregate(this, column, reduction);
  }

  /**
   * The same with each column's own rule, as in a squash: values add, and extremes stay extreme.
   */
  public GraphFrame groupBy(String column) {
    return Grouping.merge(this, column);
  }

  /** The same with a reduction per column. Columns that are not named are left out. */
  public GraphFrame groupBy(String column, Map<String, ? extends Reduction> reductions) {
    return Grouping.aggregate(this, column, reductions);
  }

  /** The statistic over ranks or threads that its numbers are, unless they are sums or means. */
  @Internal
  public Optional<String> nonAdditiveStatistic() {
    return Optional.ofNullable(statistic)
        .filter(known -> !RankStatistic.addsUp(known.function()))
        .map(RankStatistic::name);
  }

  /** How many numbers of unreduced frames it keeps for {@link #withinRanks}. */
  @Internal
  public long unreducedValues() {
    return statistic == null ? 0 : statistic.values();
  }

  /** Lets those go. An operation that would add up statistics is refused from then on. */
  @Internal
  public GraphFrame withoutUnreduced() {
    return withRanksLost(this);
  }

  /** Takes a change that may add values up: on the rows behind a statistic, if this is one. */
  @Internal
  public GraphFrame withinRanks(UnaryOperator<GraphFrame> change) {
    if (statistic == null) {
      return change.apply(this);
    }
    GraphFrame result = statistic.evaluate(change);
    RunInfo all = run;
    for (String warning : result.run.warnings()) {
      all = all.warnings().contains(warning) ? all : all.withWarning(warning);
    }
    return result.withRun(all);
  }

  /**
   * Takes a change that combines nodes by these functions. Any but a sum is asked of the numbers as
   * they are, so that a mean of maxima is just that.
   */
  GraphFrame combiningNodes(
      Collection<? extends Reduction> functions, UnaryOperator<GraphFrame> change) {
    RankStatistic known = statistic;
    if (known == null
        || functions.stream().allMatch(f -> f == Aggregate.SUM || known.commutesWith(f))) {
      return withinRanks(change);
    }
    if (functions.contains(Aggregate.SUM) && !RankStatistic.addsUp(known.function())) {
      throw known.refusal();
    }
    return withRanksLost(change.apply(this));
  }

  /** Keeps some rows on another graph, in which their nodes have these ids. */
  GraphFrame narrowed(BitSet kept, Graph target, int[] ids) {
    UnaryOperator<GraphFrame> change =
        frame ->
            frame.moved(
                target,
                RowSource.of(frame)
                    .keeping(frame.rows == rows ? kept : frame.rows.behind(rows, kept))
                    .toNodes(ids));
    if (statistic != null && !statistic.hasInputs()) {
      GraphFrame result = change.apply(this);
      if (result.rows.size() == kept.cardinality()) {
        return result.withStatistic(statistic);
      }
    }
    return withinRanks(change);
  }

  /** The entries of the columns that it has. An operand may lack some of the result's. */
  <V> Map<String, V> ofItsColumns(Map<String, V> byName) {
    Map<String, V> known = new TreeMap<>(byName);
    known.keySet().removeIf(name -> findColumn(name).isEmpty());
    return known;
  }

  @Nullable RankStatistic statistic() {
    return statistic;
  }

  GraphFrame withStatistic(@Nullable RankStatistic other) {
    return new GraphFrame(graph, rows, columns, run, other);
  }

  private GraphFrame withRanksLost(GraphFrame result) {
    return statistic == null ? result : result.withStatistic(statistic.lost());
  }

  /** By name, since the columns behind a statistic may have other units. */
  private GraphFrame keeping(List<ColumnInfo> chosen) {
    Set<String> kept = chosen.stream().map(ColumnInfo::name).collect(Collectors.toSet());
    Set<String> metrics =
        chosen.stream()
            .filter(ColumnInfo::isMetric)
            .map(ColumnInfo::name)
            .collect(Collectors.toSet());
    return withColumns(
        columns.stream()
            .filter(c -> kept.contains(c.name()) || metrics.contains(c.info().metric().name()))
            .toList());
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
