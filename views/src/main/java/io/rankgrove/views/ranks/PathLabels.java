package io.rankgrove.views.ranks;

import static java.util.stream.Collectors.groupingBy;

import io.rankgrove.model.ranks.PathRow;
import io.rankgrove.model.ranks.RankReport;
import io.rankgrove.views.text.TextTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Shortens the paths of a table's rows, so that no two read the same. */
final class PathLabels {
  private final RankReport report;
  private final Map<Integer, String> labels = new HashMap<>();

  private record Named(PathRow row, List<String> names) {}

  private PathLabels(RankReport report) {
    this.report = report;
  }

  /** One path by itself. */
  static String of(RankReport report, int node, boolean waiting) {
    return report.sampled() && report.graph().isTree()
        ? StackTexts.end(report.graph(), node, waiting)
        : TextTable.path(RanksLayout.path(report.graph(), node));
  }

  /**
   * Rows that would read the same get the names in which they differ, or failing that their ids.
   */
  static Function<PathRow, String> of(RankReport report, List<PathRow> rows) {
    PathLabels all = new PathLabels(report);
    rows.forEach(row -> all.labels.put(row.node(), of(report, row.node(), row.waiting())));
    all.lookingAlike(rows).forEach(all::addDifferences);
    all.lookingAlike(rows).stream()
        .flatMap(List::stream)
        .forEach(row -> all.append(row, "id " + HexFormat.of().toHexDigits(row.pathId())));
    return all::label;
  }

  private String label(PathRow row) {
    return labels.getOrDefault(row.node(), "");
  }

  private List<List<PathRow>> lookingAlike(List<PathRow> rows) {
    return rows.stream().collect(groupingBy(this::label)).values().stream()
        .filter(alike -> alike.size() > 1)
        .toList();
  }

  /** In the order of their names, each is compared with its two neighbours. */
  private void addDifferences(List<PathRow> alike) {
    List<Named> sorted = new ArrayList<>();
    for (PathRow row : alike) {
      sorted.add(new Named(row, RanksLayout.path(report.graph(), row.node())));
    }
    sorted.sort(Comparator.comparing(named -> String.join("\n", named.names)));
    for (int at = 0; at < sorted.size(); at++) {
      List<String> names = sorted.get(at).names;
      TreeSet<Integer> depths = new TreeSet<>();
      for (Named other : sorted.subList(Math.max(0, at - 1), Math.min(sorted.size(), at + 2))) {
        depths.add(Arrays.mismatch(names.toArray(), other.names.toArray()));
      }
      String differing =
          depths.subSet(0, names.size()).stream()
              .map(names::get)
              .collect(Collectors.joining(" and "));
      if (!differing.isEmpty()) {
        append(sorted.get(at).row, "via " + differing);
      }
    }
  }

  private void append(PathRow row, String remark) {
    labels.put(row.node(), label(row) + " (" + remark + ")");
  }
}
