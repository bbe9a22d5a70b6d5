package io.rankgrove.views.trend;

import io.rankgrove.model.internal.tree.NamePaths;
import io.rankgrove.model.internal.trend.GroupTrend;
import io.rankgrove.model.internal.trend.PathTrend;
import io.rankgrove.model.internal.trend.Trend;
import io.rankgrove.model.internal.trend.TrendChange;
import io.rankgrove.model.internal.trend.TrendRun;
import io.rankgrove.model.internal.trend.TrendRuns;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.option.EnumWords;
import io.rankgrove.views.text.Records;
import io.rankgrove.views.text.ReportFormat;
import io.rankgrove.views.text.UnitScales;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A trend as JSON, or as a row for each path and run. Nothing is rounded. */
final class TrendRecords {
  private static final int NUMBER_BYTES = 20;

  private final TrendListing listing;
  private final Trend trend;

  private record Cell(GroupTrend group, PathTrend path, int position) {
    TrendRun run() {
      return group.group().runs().get(position);
    }

    Optional<TrendChange> change() {
      return path.changes().stream().filter(change -> change.run() == position).findFirst();
    }
  }

  TrendRecords(TrendListing listing) {
    this.listing = listing;
    trend = listing.trend();
  }

  Answer report(ReportFormat format) {
    NamePaths paths = trend.runs().paths();
    List<Cell> cells = new ArrayList<>();
    long values = 0;
    for (GroupTrend group : trend.groups()) {
      int runs = group.group().runs().size();
      values += 2L * runs * group.paths().size();
      for (PathTrend path : group.first(listing.top())) {
        // JSON names a path once, so one cell stands for it in the estimate.
        IntStream.range(0, format == ReportFormat.JSON ? 1 : runs)
            .forEach(at -> cells.add(new Cell(group, path, at)));
      }
    }
    int[] named =
        cells.stream().mapToInt(cell -> cell.path.series().path()).filter(id -> id >= 0).toArray();
    long bytes = Records.pathBytes(named, paths::parent, paths::name);
    if (format == ReportFormat.JSON) {
      bytes +=
          NUMBER_BYTES * cells.stream().mapToLong(cell -> 2L * cell.path.levels().length).sum();
    }
    return rows(cells).report(format, document(), listing.warnings(), bytes).holding(values);
  }

  private Records<Cell> rows(List<Cell> cells) {
    return new Records<>(cells)
        .text("group", cell -> cell.group.group().name())
        .text("path", cell -> new Records.CallPath(listing.path(cell.path)))
        .flag("withCallees", cell -> cell.path.series().withCallees())
        .whole("run", Cell::position)
        .text("source", cell -> cell.run().source())
        .text("at", cell -> listing.place(cell.run()))
        .whole("timeMs", cell -> timeMs(cell.run()))
        .real("value", cell -> cell.path.series().values()[cell.position])
        .real("level", cell -> cell.path.levels()[cell.position])
        .flag("outlier", cell -> cell.path.outliers().contains(cell.position))
        .text("change", cell -> cell.change().map(it -> EnumWords.of(it.kind())).orElse(null))
        .real("percent", cell -> cell.change().map(TrendChange::percent).orElse(null))
        .flag("confirmed", cell -> cell.change().map(TrendChange::confirmed).orElse(null));
  }

  private Map<String, @Nullable Object> document() {
    Map<String, @Nullable Object> document = new LinkedHashMap<>();
    document.put("metric", listing.reference().metric());
    document.put("unit", listing.reference().unit());
    document.put(UnitScales.FIELD, UnitScales.of(Stream.of(listing.reference().unit())));
    document.put("reduce", EnumWords.of(listing.over()));
    document.put("by", listing.settings().by().orElse(null));
    document.put("order", trend.order().description());
    document.put("groupKeys", trend.groupKeys());
    document.put("warnings", listing.warnings());
    document.put(
        "leftOut",
        new Records<>(trend.runs().leftOut())
            .field("source", TrendRuns.LeftOut::source)
            .field("reason", TrendRuns.LeftOut::reason));
    document.put(
        "groups",
        new Records<>(trend.groups())
            .field("keys", group -> group.group().values())
            .field("runs", this::runs)
            .field("sharedSteps", GroupTrend::sharedSteps)
            .field("pathCount", group -> group.paths().size())
            .field("series", this::series));
    return document;
  }

  private Records<Integer> runs(GroupTrend group) {
    List<TrendRun> runs = group.group().runs();
    return new Records<>(IntStream.range(0, runs.size()).boxed().toList())
        .field("source", at -> runs.get(at).source())
        .field("at", at -> listing.place(runs.get(at)))
        .field("timeMs", at -> timeMs(runs.get(at)))
        .field("parameters", at -> runs.get(at).parameters())
        .field("changedKeys", at -> at == 0 ? Map.of() : group.keysChangedAt(at));
  }

  private Records<PathTrend> series(GroupTrend group) {
    return new Records<>(group.first(listing.top()))
        .field("path", path -> new Records.CallPath(listing.path(path)))
        .field("withCallees", path -> path.series().withCallees())
        .field("sharePercent", path -> 100 * path.series().share())
        .field("values", path -> path.series().values())
        .field("levels", PathTrend::levels)
        .field("outliers", PathTrend::outliers)
        .field("changes", TrendRecords::changes);
  }

  private static Records<TrendChange> changes(PathTrend path) {
    return new Records<>(path.changes())
        .field("kind", change -> EnumWords.of(change.kind()))
        .field("run", TrendChange::run)
        .field("before", TrendChange::before)
        .field("after", TrendChange::after)
        .field("percent", TrendChange::percent)
        .field("confirmed", TrendChange::confirmed)
        .field("pValue", TrendChange::chance);
  }

  private @Nullable Long timeMs(TrendRun run) {
    long timeMs = trend.order().timeMs(run);
    return timeMs == 0 ? null : timeMs;
  }
}
