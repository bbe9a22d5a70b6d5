package io.rankgrove.views.ranks;

import io.rankgrove.model.RankStatus;
import io.rankgrove.model.frame.ColumnInfo;
import io.rankgrove.model.internal.assemble.MetricNames;
import io.rankgrove.model.internal.history.Coverage;
import io.rankgrove.model.ranks.Distribution;
import io.rankgrove.model.ranks.PathRow;
import io.rankgrove.model.ranks.Place;
import io.rankgrove.model.ranks.RankReport;
import io.rankgrove.model.ranks.Scaling;
import io.rankgrove.model.ranks.Statistic;
import io.rankgrove.views.format.TreeHeader;
import io.rankgrove.views.option.EnumWords;
import io.rankgrove.views.option.Stretches;
import io.rankgrove.views.text.ReportFormat;
import io.rankgrove.views.text.TextTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The view across ranks for people. */
record RanksTable(RankReport report, RanksLayout layout, @Nullable Coverage stretch) {
  private static final int WAITING_ROWS = 5;
  private static final int OUTLIERS_SHOWN = 3;
  private static final int BAR_WIDTH = 30;

  List<String> lines() {
    ColumnInfo metric = report.metric();
    List<String> lines = new ArrayList<>();
    if (report.live()) {
      lines.add(TreeHeader.state(report.status()));
    }
    lines.add(MetricNames.withUnit(metric.name(), metric.unit()) + " across " + subject());
    if (stretch != null) {
      lines.add("in " + Stretches.describe(stretch));
    }
    if (Math.max(report.status().rankCount(), report.reducedRanks()) > 1) {
      lines.addAll(new VerdictLines(report, layout.wording()).lines());
    }
    report.warnings().forEach(warning -> lines.add("warning: " + warning));
    List<PathRow> rows = shownRows();
    lines.add("");
    lines.addAll(paths(rows));
    lines.addAll(TextTable.morePaths(report.pathCount() - rows.size(), "--top"));
    if (rows.stream().anyMatch(PathRow::sampled)) {
      lines.add(TreeHeader.SAMPLED_LEGEND);
    }
    if (!report.values().isEmpty()) {
      lines.add("");
      lines.addAll(values(rows.get(0).distribution()));
    }
    return lines;
  }

  private String subject() {
    List<RankStatus> ranks = report.status().ranks();
    String text = TextTable.counted(isReduced() ? report.reducedRanks() : ranks.size(), "rank");
    if (layout.scaling() != null) {
      text += ", " + EnumWords.of(layout.scaling()) + " scaling";
    }
    if (isReduced()) {
      // Spot's names, such as Avg time/rank, do not say that they are inclusive.
      String callees = report.metric().metric().inclusive() ? ", callees included" : "";
      return text + callees + ", as the profiler reduced them";
    }
    if (layout.thread().isPresent()) {
      text += ", thread " + layout.thread().get();
    }
    if (layout.placesAreThreads()) {
      return text + ", by rank.thread";
    }
    if (layout.grouped()) {
      return text + ", added up in groups";
    }
    boolean addsThreads =
        layout.thread().isEmpty() && ranks.stream().anyMatch(rank -> rank.threads() > 1);
    return text + (addsThreads ? ", threads added up" : "");
  }

  private boolean isReduced() {
    return report.reducedRanks() > 0;
  }

  /** Waiting paths sort last by default, so a few of the table's rows are reserved for them. */
  private List<PathRow> shownRows() {
    List<PathRow> rows = report.rows();
    if (layout.showsAllRows() || rows.size() <= ReportFormat.TABLE_ROWS) {
      return rows;
    }
    if (layout.sorted() || layout.scaling() == Scaling.STRONG) {
      return rows.subList(0, ReportFormat.TABLE_ROWS);
    }
    List<PathRow> waiting =
        rows.stream().filter(RanksTable::isMainWait).limit(WAITING_ROWS).toList();
    Stream<PathRow> others =
        rows.stream()
            .filter(row -> !isMainWait(row))
            .limit(ReportFormat.TABLE_ROWS - waiting.size());
    return Stream.concat(others, waiting.stream())
        .sorted(Comparator.comparing(PathRow::background))
        .toList();
  }

  private static boolean isMainWait(PathRow row) {
    return row.waiting() && !row.background();
  }

  private List<String> paths(List<PathRow> rows) {
    Function<PathRow, String> label = PathLabels.of(report, rows);
    TextTable<PathRow> table = new TextTable<>(rows);
    if (layout.scaling() == Scaling.STRONG) {
      table.number("sum", Statistic.SUM::of).number("ranks", PathRow::ranks);
    } else if (isReduced()) {
      imbalance(table);
      if (rows.stream().anyMatch(row -> !Double.isNaN(row.distribution().stddev()))) {
        table.number("stddev", Statistic.STDDEV::of);
      }
      table.number("min", Statistic.MIN::of).number("max", Statistic.MAX::of);
    } else {
      imbalance(table)
          .number("stddev", Statistic.STDDEV::of)
          .number("min", Statistic.MIN::of)
          .text("at", row -> row.distribution().minAt().describe())
          .number("median", Statistic.MEDIAN::of);
      for (double percent :
          rows.isEmpty() ? Set.<Double>of() : rows.get(0).distribution().percentiles().keySet()) {
        table.number(
            RanksLayout.percentileName(percent),
            row -> row.distribution().percentiles().getOrDefault(percent, Double.NaN));
      }
      table
          .number("max", Statistic.MAX::of)
          .text("at", row -> row.distribution().maxAt().describe())
          .text("outliers", row -> outliers(row.distribution()));
    }
    return table
        .text("", row -> row.sampled() ? TreeHeader.SAMPLED_MARK : "")
        .text(
            "path",
            row ->
                label.apply(row)
                    + (row.waiting() ? " [waiting]" : "")
                    + (row.background() ? " [other threads]" : ""))
        .lines();
  }

  private static TextTable<PathRow> imbalance(TextTable<PathRow> table) {
    return table
        .number("saving", Statistic.SAVING::of)
        .number("max/mean", Statistic.IMBALANCE::of)
        .number("ranks", PathRow::ranks)
        .number("mean", Statistic.MEAN::of);
  }

  private List<String> values(Distribution values) {
    ToDoubleFunction<Place> value = place -> report.values().getOrDefault(place, Double.NaN);
    return new TextTable<>(List.copyOf(report.values().keySet()))
        .text("rank", Place::describe)
        .text("host", RanksLayout.hosts(report.status()))
        .number("value", value)
        .text(
            "",
            place ->
                bar(value.applyAsDouble(place) / values.max())
                    + (values.outliers().contains(place) ? " outlier" : ""))
        .lines();
  }

  private static String bar(double share) {
    return share > 0 && share <= 1 ? "#".repeat((int) Math.ceil(BAR_WIDTH * share)) : "";
  }

  private static String outliers(Distribution values) {
    int others = values.outlierCount() - OUTLIERS_SHOWN;
    return values.outliers().stream()
            .limit(OUTLIERS_SHOWN)
            .map(Place::describe)
            .collect(Collectors.joining(","))
        + (others > 0 ? " +" + others : "");
  }
}
