package io.rankgrove.query.internal.report;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.ranks.Balance;
import io.rankgrove.model.ranks.PathRow;
import io.rankgrove.model.ranks.Place;
import io.rankgrove.model.ranks.RankReport;
import io.rankgrove.model.ranks.Statistic;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The view across ranks for programs. Nothing is rounded. */
final class RanksRecords {
  private final RankReport report;
  private final RanksLayout layout;

  RanksRecords(RankReport report, RanksLayout layout) {
    this.report = report;
    this.layout = layout;
  }

  long estimateBytes() {
    Graph graph = report.graph();
    int[] ids = report.rows().stream().mapToInt(PathRow::node).toArray();
    return rows().estimateBytes()
        + values().estimateBytes()
        + Records.pathBytes(
            ids,
            id -> graph.isTree() ? graph.parent(id) : Graph.NO_PARENT,
            id -> graph.node(id).name());
  }

  void writeCsv(OutputStream out) throws IOException {
    (report.values().isEmpty() ? rows() : values()).writeCsv(out);
  }

  void writeJson(OutputStream out) throws IOException {
    JobStatus status = report.status();
    Map<String, @Nullable Object> document = new LinkedHashMap<>();
    if (report.live()) {
      document.put("job", status.job());
      document.put("state", status.state().word());
      document.put("ageMs", status.ageMs());
    }
    document.put("metric", report.metric().name());
    document.put("unit", report.metric().unit());
    document.put("scaling", layout.scaling() == null ? null : Given.word(layout.scaling()));
    document.put("rankCount", Math.max(status.rankCount(), report.reducedRanks()));
    document.put("reduced", report.reducedRanks() > 0);
    document.put("missingRanks", status.missingRanks());
    document.put("staleRanks", report.staleRanks());
    document.put("warnings", report.warnings());
    document.put("slowRank", report.balance() == null ? null : slowRank(report.balance()));
    document.put("pathCount", report.pathCount());
    document.put("rows", rows());
    if (!report.values().isEmpty()) {
      document.put("values", values());
    }
    Records.writeJson(document, out);
  }

  private Map<String, @Nullable Object> slowRank(Balance balance) {
    OptionalInt excess = balance.excessNode();
    Map<String, @Nullable Object> slow = new LinkedHashMap<>();
    slow.put("rank", balance.slowRank());
    slow.put("host", balance.slowHost());
    slow.put("path", excess.isEmpty() ? null : RanksLayout.path(report.graph(), excess.getAsInt()));
    slow.put("work", balance.slowWork());
    slow.put("waiting", balance.slowWaiting());
    slow.put("meanWork", balance.meanWork());
    slow.put("meanWaiting", balance.meanWaiting());
    slow.put("imbalance", balance.imbalance());
    return slow;
  }

  private Records<PathRow> rows() {
    Records<PathRow> rows =
        new Records<>(report.rows())
            .field(
                "path", row -> new Records.CallPath(RanksLayout.path(report.graph(), row.node())))
            .field("id", row -> HexFormat.of().toHexDigits(row.pathId()))
            .field("waiting", PathRow::waiting)
            .field("ranks", PathRow::ranks)
            .field("count", row -> row.distribution().count());
    for (Statistic statistic :
        List.of(
            Statistic.SAVING,
            Statistic.IMBALANCE,
            Statistic.SUM,
            Statistic.MEAN,
            Statistic.STDDEV,
            Statistic.MIN,
            Statistic.MAX,
            Statistic.MEDIAN)) {
      rows.field(Given.word(statistic), statistic::of);
    }
    report.rows().stream()
        .limit(1)
        .flatMap(row -> row.distribution().percentiles().keySet().stream())
        .forEach(
            p ->
                rows.field(
                    RanksLayout.percentileName(p), row -> row.distribution().percentiles().get(p)));
    if (report.reducedRanks() > 0) {
      return rows;
    }
    rows.field("minRank", row -> row.distribution().minAt().rank())
        .field("maxRank", row -> row.distribution().maxAt().rank())
        .field("outlierCount", row -> row.distribution().outlierCount())
        .field("outliers", row -> row.distribution().outliers().stream().map(Place::rank).toList());
    if (layout.placesAreThreads()) {
      rows.field("minThread", row -> row.distribution().minAt().thread())
          .field("maxThread", row -> row.distribution().maxAt().thread())
          .field(
              "outlierThreads",
              row -> row.distribution().outliers().stream().map(Place::thread).toList());
    }
    return rows;
  }

  private Records<Place> values() {
    Records<Place> values =
        new Records<>(List.copyOf(report.values().keySet())).field("rank", Place::rank);
    if (layout.placesAreThreads()) {
      values.field("thread", Place::thread);
    } else if (layout.placesAreGroups()) {
      values.field("lastRank", Place::lastRank);
    }
    return values
        .field("host", RanksLayout.hosts(report.status()))
        .field("value", place -> report.values().get(place));
  }
}
