package io.rankgrove.views.ranks;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.rankgrove.model.ranks.PathRow;
import io.rankgrove.model.ranks.RankReport;
import io.rankgrove.views.text.DistinctPaths;
import io.rankgrove.views.text.TextTable;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Shortens the paths of the view across ranks. */
final class PathLabels {
  private PathLabels() {}

  /** One path by itself. */
  static String of(RankReport report, int node, boolean waiting) {
    return report.sampled() && report.graph().isTree()
        ? StackTexts.end(report.graph(), node, waiting)
        : TextTable.path(RanksLayout.path(report.graph(), node));
  }

  /** No two rows read the same. Those with equal names all along get their ids. */
  static Function<PathRow, String> of(RankReport report, List<PathRow> rows) {
    Function<PathRow, String> label =
        DistinctPaths.of(
            rows,
            row -> RanksLayout.path(report.graph(), row.node()),
            row -> of(report, row.node(), row.waiting()));
    Map<String, Long> uses = rows.stream().collect(groupingBy(label, counting()));
    return row -> {
      String text = label.apply(row);
      return uses.getOrDefault(text, 0L) > 1
          ? text + " (id " + HexFormat.of().toHexDigits(row.pathId()) + ")"
          : text;
    };
  }
}
