package io.rankgrove.views.ranks;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.RankFailure;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.frame.Location;
import io.rankgrove.model.internal.assemble.TreeGraphs;
import io.rankgrove.model.internal.history.Coverage;
import io.rankgrove.model.ranks.Balance;
import io.rankgrove.model.ranks.PathRow;
import io.rankgrove.model.ranks.Place;
import io.rankgrove.model.ranks.RankReport;
import io.rankgrove.model.ranks.RankVerdict;
import io.rankgrove.model.ranks.RankVerdict.Episode;
import io.rankgrove.model.ranks.Statistic;
import io.rankgrove.model.ranks.ValueGrid;
import io.rankgrove.views.option.EnumWords;
import io.rankgrove.views.option.Stretches;
import io.rankgrove.views.text.Records;
import io.rankgrove.views.text.UnitScales;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The view across ranks as JSON or CSV, unrounded. Rows get the named fields, or else all. */
record RanksRecords(
    RankReport report, RanksLayout layout, List<String> fields, @Nullable Coverage stretch) {
  private static final int NUMBER_BYTES = 20;

  long estimateBytes() {
    Graph graph = report.graph();
    int[] ids =
        rows().has("path") ? report.rows().stream().mapToInt(PathRow::node).toArray() : new int[0];
    ValueGrid grid = report.grid();
    return rows().estimateBytes()
        + values().estimateBytes()
        + (grid == null ? 0 : (long) NUMBER_BYTES * grid.places().size() * report.rows().size())
        + Records.pathBytes(
            ids,
            id -> graph.isTree() ? graph.parent(id) : Graph.NO_PARENT,
            id -> graph.node(id).name());
  }

  Records<?> flat() {
    ValueGrid grid = report.grid();
    if (!report.values().isEmpty()) {
      return values();
    }
    return grid == null || fields.contains("values") ? rows() : withColumnForEachPlace(grid);
  }

  /** A flat format has no list of places by which to read a list of values. */
  private Records<PathRow> withColumnForEachPlace(ValueGrid grid) {
    Records<PathRow> rows = chosen(statistics());
    for (int i = 0; i < grid.places().size(); i++) {
      int place = i;
      rows.real(
          "rank " + grid.places().get(place).describe(),
          row -> Objects.requireNonNull(grid.valuesByNode().get(row.node()))[place]);
    }
    return rows;
  }

  void writeJson(OutputStream out) throws IOException {
    JobStatus status = report.status();
    Map<String, @Nullable Object> document = new LinkedHashMap<>();
    if (report.live()) {
      document.put("job", status.job());
      document.put("state", status.state().word());
      document.put("ageMs", status.ageMs());
    }
    if (stretch != null) {
      document.put("stretch", Stretches.fields(stretch));
    }
    document.put("metric", report.metric().name());
    document.put("unit", report.metric().unit());
    document.put(UnitScales.FIELD, UnitScales.of(Stream.of(report.metric().unit())));
    document.put("scaling", layout.scaling() == null ? null : EnumWords.of(layout.scaling()));
    document.put("rankCount", Math.max(status.rankCount(), report.reducedRanks()));
    document.put("reduced", report.reducedRanks() > 0);
    if (report.sampled()) {
      document.put("sampled", true);
    }
    document.put("missingRanks", status.missingRanks());
    document.put("staleRanks", report.staleRanks());
    document.put("warnings", report.warnings());
    document.put("failure", status.failure().map(this::failure).orElse(null));
    RankVerdict verdict = report.verdict();
    document.put("verdict", EnumWords.of(verdict.kind()));
    document.put(
        "reason", verdict.reason().isEmpty() ? null : verdict.explanation().in(layout.wording()));
    document.put("slowRanks", verdict.slowRanks());
    document.put("slowHost", verdict.slowHost());
    document.put("episodes", episodes());
    document.put("slowRank", report.balance() == null ? null : slowRank(report.balance()));
    document.put("pathCount", report.pathCount());
    document.put("rows", rows());
    if (!report.values().isEmpty()) {
      document.put("values", values());
    }
    ValueGrid grid = report.grid();
    if (grid != null) {
      document.put("places", places(grid.places()));
    }
    Records.writeJson(document, out);
  }

  private Map<String, Object> failure(RankFailure first) {
    Map<String, Object> failure = new LinkedHashMap<>();
    failure.put("rank", first.rank());
    failure.put(
        "host",
        RanksLayout.hosts(report.status())
            .apply(new Place(first.rank(), first.rank(), Location.MERGED)));
    failure.put("timeMs", first.timeMs());
    failure.put("message", report.status().explain(first));
    return failure;
  }

  private Map<String, @Nullable Object> slowRank(Balance balance) {
    Graph graph = report.graph();
    int excess = balance.excessNode().orElse(-1);
    Map<String, @Nullable Object> slow = new LinkedHashMap<>();
    slow.put("rank", balance.slowRank());
    slow.put("host", balance.slowHost());
    slow.put("path", excess < 0 ? null : RanksLayout.path(graph, excess));
    slow.put(
        "id", excess < 0 ? null : HexFormat.of().toHexDigits(TreeGraphs.pathIds(graph)[excess]));
    slow.put("work", balance.slowWork());
    slow.put("waiting", balance.slowWaiting());
    slow.put("meanWork", balance.meanWork());
    slow.put("medianWork", balance.medianWork());
    slow.put("meanWaiting", balance.meanWaiting());
    slow.put("imbalance", balance.imbalance());
    slow.put("balanced", report.verdict().kind() == RankVerdict.Kind.BALANCED);
    return slow;
  }

  private Records<Episode> episodes() {
    return new Records<>(report.verdict().episodes())
        .field("ranks", Episode::ranks)
        .field("host", Episode::host)
        .field("sinceMs", Episode::sinceMs)
        .field("untilMs", Episode::untilMs)
        .field("ongoing", Episode::ongoing)
        .field("imbalance", Episode::imbalance)
        .field("path", episode -> new Records.CallPath(episode.path()));
  }

  private Records<PathRow> rows() {
    Records<PathRow> rows = statistics();
    ValueGrid grid = report.grid();
    if (grid != null) {
      rows.reals("values", row -> grid.valuesByNode().get(row.node()));
    }
    return chosen(rows);
  }

  private Records<PathRow> chosen(Records<PathRow> rows) {
    // Without rows, the percentiles' fields are not known.
    return report.rows().isEmpty() ? rows : rows.only(fields);
  }

  private Records<PathRow> statistics() {
    Records<PathRow> rows =
        new Records<>(report.rows())
            .text("path", row -> new Records.CallPath(RanksLayout.path(report.graph(), row.node())))
            .text("id", row -> HexFormat.of().toHexDigits(row.pathId()))
            .flag("waiting", PathRow::waiting);
    if (report.sampled()) {
      rows.flag("sampled", PathRow::sampled).flag("background", PathRow::background);
    }
    rows.whole("ranks", PathRow::ranks).whole("count", row -> row.distribution().count());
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
      rows.real(EnumWords.of(statistic), statistic::of);
    }
    if (!report.rows().isEmpty()) {
      for (double p : report.rows().get(0).distribution().percentiles().keySet()) {
        rows.real(RanksLayout.percentileName(p), row -> row.distribution().percentiles().get(p));
      }
    }
    if (report.reducedRanks() > 0) {
      return rows;
    }
    rows.whole("minRank", row -> row.distribution().minAt().rank())
        .whole("maxRank", row -> row.distribution().maxAt().rank())
        .whole("outlierCount", row -> row.distribution().outlierCount())
        .wholes(
            "outliers", row -> row.distribution().outliers().stream().map(Place::rank).toList());
    if (layout.placesAreThreads()) {
      rows.whole("minThread", row -> row.distribution().minAt().thread())
          .whole("maxThread", row -> row.distribution().maxAt().thread())
          .wholes(
              "outlierThreads",
              row -> row.distribution().outliers().stream().map(Place::thread).toList());
    }
    return rows;
  }

  private Records<Place> values() {
    return places(List.copyOf(report.values().keySet()))
        .real("value", place -> report.values().get(place));
  }

  private Records<Place> places(List<Place> all) {
    Records<Place> places = new Records<>(all).whole("rank", Place::rank);
    if (layout.placesAreThreads()) {
      places.whole("thread", Place::thread);
    } else if (layout.placesAreGroups()) {
      places.whole("lastRank", Place::lastRank);
    }
    return places.text("host", RanksLayout.hosts(report.status()));
  }
}
