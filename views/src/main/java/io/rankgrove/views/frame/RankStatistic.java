package io.rankgrove.views.frame;

import io.rankgrove.model.Combine;
import io.rankgrove.model.frame.Aggregate;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Rows;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The rows behind a statistic over ranks. Statistics do not add up: the maxima of two paths may be
 * those of different ranks. So later steps add within each rank, and the statistic is taken anew.
 */
record RankStatistic(GraphFrame ranks, Aggregate function) {
  /** Empty if the results do add up. */
  static Optional<RankStatistic> of(GraphFrame frame, Aggregate function) {
    return function != Aggregate.SUM && frame.rows().locations().size() > 1
        ? Optional.of(new RankStatistic(frame, function))
        : Optional.empty();
  }

  GraphFrame reduced() {
    return ranks.reduce(function);
  }

  /** For each metric of one form, the statistic of what its outermost rows add up to on a rank. */
  Map<String, Double> wholes(boolean inclusive) {
    int[] ends = subtreeEnds(ranks.graph());
    Map<String, Double> wholes = new HashMap<>();
    for (String name : inclusive ? ranks.inclusiveMetrics() : ranks.exclusiveMetrics()) {
      Column column = ranks.column(name);
      double[] totals = new double[ranks.rows().locations().size()];
      Arrays.setAll(totals, location -> outermostTotal(column, location, ends));
      double[] known = Arrays.stream(totals).filter(total -> !Double.isNaN(total)).toArray();
      if (known.length > 0 && !column.info().metric().ratio()) {
        wholes.put(name, function.apply(known));
      }
    }
    return wholes;
  }

  private double outermostTotal(Column column, int location, int[] ends) {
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
