package io.rankgrove.views.frame;

import io.rankgrove.model.Combine;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Location;
import io.rankgrove.model.frame.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** What 100% is in a drawing of a statistic over ranks, whose roots do not add up. */
final class Wholes {
  private static final Graph ONE_NODE = GraphFrame.fromLists(List.of("whole")).graph();

  private Wholes() {}

  /**
   * For each metric of one form, the statistic of what its outermost rows add up to on a rank.
   * Empty if the frame's numbers add up, and without entries if the ranks behind them are lost.
   */
  static Optional<Map<String, Double>> of(GraphFrame frame, boolean inclusive) {
    if (frame.unreducedValues() == 0) {
      return frame.nonAdditiveStatistic().map(statistic -> Map.of());
    }
    GraphFrame totals = frame.withinRanks(ranks -> totals(ranks, inclusive));
    Map<String, Double> wholes = new HashMap<>();
    for (String name : inclusive ? totals.inclusiveMetrics() : totals.exclusiveMetrics()) {
      totals.forEachRow(row -> wholes.put(name, row.value(name)));
    }
    wholes.values().removeIf(whole -> !Double.isFinite(whole));
    return Optional.of(wholes);
  }

  private static GraphFrame totals(GraphFrame ranks, boolean inclusive) {
    int[] ends = subtreeEnds(ranks.graph());
    List<Location> locations = ranks.rows().locations();
    List<Column> columns = new ArrayList<>();
    for (String name : inclusive ? ranks.inclusiveMetrics() : ranks.exclusiveMetrics()) {
      Column column = ranks.column(name);
      if (!column.info().metric().ratio()) {
        double[] totals = new double[locations.size()];
        Arrays.setAll(totals, location -> outermostTotal(ranks, column, location, ends));
        columns.add(new Column(column.info(), totals));
      }
    }
    int[] starts = IntStream.rangeClosed(0, locations.size()).toArray();
    Rows rows = new Rows(locations, starts, new int[locations.size()]);
    return new GraphFrame(ONE_NODE, rows, columns, ranks.run());
  }

  private static double outermostTotal(GraphFrame ranks, Column column, int location, int[] ends) {
    Rows rows = ranks.rows();
    Combine rule = column.info().metric().combine();
    double total = Double.NaN;
    int covered = 0;
    for (int row = rows.start(location); row < rows.end(location); row++) {
      if (rows.node(row) >= covered && !Double.isNaN(column.get(row))) {
        total = rule.apply(total, column.get(row));
        covered = ends[rows.node(row)];
      }
    }
    return total;
  }

  /** For each node, the first id after its descendants. */
  private static int[] subtreeEnds(Graph graph) {
    int[] ends = new int[graph.size()];
    for (int id = ends.length - 1; id >= 0; id--) {
      ends[id] = Math.max(ends[id], id + 1);
      if (graph.parent(id) != Graph.NO_PARENT) {
        ends[graph.parent(id)] = Math.max(ends[graph.parent(id)], ends[id]);
      }
    }
    return ends;
  }
}
