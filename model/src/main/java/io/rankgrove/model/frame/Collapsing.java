package io.rankgrove.model.frame;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Folds ranks and threads together, by timemory's merge or by a reduction. */
final class Collapsing {
  private Collapsing() {}

  static GraphFrame reduce(GraphFrame frame, Collapse over, Reduction reduction) {
    RowMapping mapping = RowLayout.map(frame.graph(), source(frame, over, false));
    return new GraphFrame(
        frame.graph(),
        mapping.rows(),
        MetricColumnGroups.reduce(frame.columns(), mapping, reduction),
        frame.run());
  }

  static GraphFrame collapse(GraphFrame frame, Collapse collapse) {
    List<Column> scoped = frame.columns().stream().filter(Collapsing::isThreadScoped).toList();
    if (scoped.isEmpty()) {
      return frame.moved(frame.graph(), source(frame, collapse, false));
    }
    // The two kinds of column go to different locations, each with the rows that it has numbers in.
    List<Column> others = frame.columns().stream().filter(c -> !isThreadScoped(c)).toList();
    List<RowMapping> mappings =
        RowLayout.join(
            frame.graph(),
            List.of(
                source(frame, collapse, true).keeping(rowsWithNumbers(scoped)),
                source(frame, collapse, false).keeping(rowsWithNumbers(others))));
    List<Column> merged = new ArrayList<>(MetricColumnGroups.merge(scoped, mappings.get(0)));
    merged.addAll(MetricColumnGroups.merge(others, mappings.get(1)));
    return new GraphFrame(
        frame.graph(),
        mappings.get(0).rows(),
        MetricColumnGroups.replace(frame.columns(), merged),
        frame.run());
  }

  private static RowSource source(GraphFrame frame, Collapse collapse, boolean threadScoped) {
    return RowSource.of(frame).toLocations(location -> collapse.apply(location, threadScoped));
  }

  private static boolean isThreadScoped(Column column) {
    return column.info().metric().threadScoped();
  }

  private static BitSet rowsWithNumbers(List<Column> columns) {
    BitSet rows = new BitSet();
    columns.forEach(column -> rows.or(column.where(value -> !Double.isNaN(value))));
    return rows;
  }
}
