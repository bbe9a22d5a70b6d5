package io.rankgrove.model.frame;

import io.rankgrove.model.BadInputException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Two frames laid over each other: one graph, and a row wherever either has one. */
final class Alignment {
  final Graph graph;
  final RowMapping left;
  final RowMapping right;
  private final RowSource rightSource;
  private final BitSet leftNodes;
  private final BitSet rightNodes;

  Alignment(GraphFrame leftFrame, GraphFrame rightFrame) {
    GraphUnion union = new GraphUnion(leftFrame.graph(), rightFrame.graph());
    graph = union.graph;
    Collapse common =
        common(leftFrame, rightFrame, "rank", Location::rank, Collapse.RANKS)
            .then(common(leftFrame, rightFrame, "thread", Location::thread, Collapse.THREADS));
    UnaryOperator<Location> locations = location -> common.apply(location, false);
    RowSource leftSource = RowSource.of(leftFrame).toNodes(union.leftIds).toLocations(locations);
    rightSource = RowSource.of(rightFrame).toNodes(union.rightIds).toLocations(locations);
    List<RowMapping> mappings = RowLayout.join(graph, List.of(leftSource, rightSource));
    left = mappings.get(0);
    right = mappings.get(1);
    leftNodes = nodesWithRows(leftSource);
    rightNodes = nodesWithRows(rightSource);
  }

  static GraphFrame.Unified unify(GraphFrame left, GraphFrame right) {
    Alignment both = new Alignment(left, right);
    return new GraphFrame.Unified(
        both.frame(MetricColumnGroups.merge(left.columns(), both.left), left.run()),
        right.moved(both.graph, both.rightSource));
  }

  /** The left frame with the columns of the right one, which has the same rows. */
  static GraphFrame overlay(GraphFrame left, GraphFrame right) {
    Alignment both = new Alignment(left, right);
    List<Column> columns =
        MetricColumnGroups.replace(
            MetricColumnGroups.merge(left.columns(), both.left),
            MetricColumnGroups.merge(right.columns(), both.right));
    return new GraphFrame(both.graph, both.left.rows(), columns, left.run());
  }

  /** A frame of the aligned rows, with {@link GraphFrame#MISSING_NODE} if a side lacks a node. */
  GraphFrame frame(List<Column> columns, RunInfo run) {
    Rows rows = left.rows();
    List<Column> all = new ArrayList<>(columns);
    all.removeIf(column -> column.name().equals(GraphFrame.MISSING_NODE));
    if (!leftNodes.equals(rightNodes)) {
      all.add(new Column(ColumnInfo.plain(GraphFrame.MISSING_NODE), sides(rows)));
    }
    return new GraphFrame(graph, rows, all, run);
  }

  private double[] sides(Rows rows) {
    int[] byNode = IntStream.range(0, graph.size()).map(this::side).toArray();
    double[] sides = new double[rows.size()];
    for (int row = 0; row < sides.length; row++) {
      sides[row] = byNode[rows.node(row)];
    }
    return sides;
  }

  private int side(int node) {
    if (!leftNodes.get(node)) {
      return GraphFrame.ONLY_RIGHT;
    }
    return rightNodes.get(node) ? GraphFrame.ON_BOTH_SIDES : GraphFrame.ONLY_LEFT;
  }

  private static BitSet nodesWithRows(RowSource source) {
    BitSet nodes = new BitSet();
    source.rows().nodesOf(source.kept()).stream().forEach(id -> nodes.set(source.nodes()[id]));
    return nodes;
  }

  /** A frame of one rank or thread can pair with a frame that has none; one of several cannot. */
  private static Collapse common(
      GraphFrame left,
      GraphFrame right,
      String dimension,
      ToIntFunction<Location> number,
      Collapse dropping) {
    Set<Integer> a = numbers(left, number);
    Set<Integer> b = numbers(right, number);
    Set<Integer> merged = Set.of(Location.MERGED);
    if (a.contains(Location.MERGED) == b.contains(Location.MERGED)
        || !(a.equals(merged) || b.equals(merged))) {
      return Collapse.NONE;
    }
    if (a.size() > 1 || b.size() > 1) {
      throw new BadInputException(
          String.format(
              "the %s frame has a row per %s and the other has not; select one %2$s, or collapse or"
                  + " reduce both alike",
              a.size() > 1 ? "left" : "right", dimension));
    }
    return dropping;
  }

  private static Set<Integer> numbers(GraphFrame frame, ToIntFunction<Location> number) {
    return frame.rows().locations().stream().map(number::applyAsInt).collect(Collectors.toSet());
  }
}
