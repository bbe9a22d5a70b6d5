package io.rankgrove.views.scaling;

import io.rankgrove.model.internal.assemble.MetricNames;
import io.rankgrove.model.scaling.internal.Experiment;
import io.rankgrove.model.scaling.internal.Finding;
import io.rankgrove.model.scaling.internal.NumberTexts;
import io.rankgrove.model.scaling.internal.Series;
import io.rankgrove.views.option.EnumWords;
import io.rankgrove.views.text.DistinctPaths;
import io.rankgrove.views.text.Text;
import io.rankgrove.views.text.TextTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Scaling models for people. */
final class ModelTable {
  private static final int VALUES_LISTED = 10;
  private static final int METRICS_LISTED = 12;

  private final ModelListing listing;
  private final Experiment experiment;

  ModelTable(ModelListing listing) {
    this.listing = listing;
    experiment = listing.experiment();
  }

  List<String> lines() {
    List<String> lines = new ArrayList<>();
    lines.add(design());
    lines.add(method());
    listing.warnings().forEach(warning -> lines.add("warning: " + warning));
    listing.rows().stream()
        .collect(
            Collectors.groupingBy(
                row -> row.series().metric(), LinkedHashMap::new, Collectors.toList()))
        .forEach((metric, rows) -> lines.addAll(section(metric, rows)));
    if (listing.findings().smallPaths() > 0) {
      lines.add(
          "(%s below %s%% dropped)"
              .formatted(
                  TextTable.counted(listing.findings().smallPaths(), "path"),
                  Text.exact(listing.analysis().minSharePercent())));
    }
    if (!experiment.otherMetrics().isEmpty()) {
      lines.add("(--metric also takes " + some(experiment.otherMetrics(), METRICS_LISTED) + ")");
    }
    return lines;
  }

  private String design() {
    List<String> axes = new ArrayList<>();
    for (int i = 0; i < experiment.parameters().size(); i++) {
      List<String> values = experiment.valuesOf(i).stream().map(NumberTexts::text).toList();
      axes.add(experiment.parameters().get(i) + " = " + some(values, VALUES_LISTED));
    }
    int runs = experiment.runs().size();
    return (runs == 0 ? "" : TextTable.counted(runs, "run") + " at ")
        + TextTable.counted(experiment.points().size(), "point")
        + ": "
        + String.join("; ", axes);
  }

  private String method() {
    return "models of the "
        + EnumWords.of(listing.analysis().estimator())
        + (listing.scaling() == null
            ? ""
            : " under " + EnumWords.of(listing.scaling()) + " scaling")
        + ", ranked by "
        + (listing.analysis().byPrediction() ? "prediction" : "growth");
  }

  private List<String> section(Series.Subject metric, List<Finding> rows) {
    List<String> lines =
        new ArrayList<>(List.of("", MetricNames.withUnit(metric.name(), metric.unit())));
    lines.addAll(
        new TextTable<>(rows)
            .number("at " + experiment.describe(listing.findings().target()), Finding::predicted)
            .text("share", row -> percent(row.predictedSharePercent()))
            .text("model", listing::formula)
            .text("SMAPE", row -> percent(row.model().smapePercent()))
            .text("adj. R2", ModelTable::rSquared)
            .text("note", this::notes)
            .text("path", DistinctPaths.of(rows, listing::path))
            .lines());
    List<Finding> ranked = listing.findings().ranked();
    long all = ranked.stream().filter(row -> row.series().metric().equals(metric)).count();
    lines.addAll(TextTable.morePaths(all - rows.size(), "--top and --min-share"));
    return lines;
  }

  private String notes(Finding row) {
    return row.caveats().stream()
        .map(
            caveat ->
                caveat == Finding.Caveat.MISSING_POINTS
                    ? "missing at " + (experiment.points().size() - row.series().points().size())
                    : EnumWords.of(caveat).replace('-', ' '))
        .collect(Collectors.joining(", "));
  }

  /** Blank for a constant model, which explains no variance although Extra-P gives it 1. */
  private static String rSquared(Finding row) {
    double value = row.model().adjustedRSquared();
    return row.model().terms().isEmpty() || !Double.isFinite(value)
        ? ""
        : String.format(Locale.ROOT, "%.3f", value);
  }

  private static String percent(double value) {
    return Double.isFinite(value) ? String.format(Locale.ROOT, "%.1f%%", value) : "";
  }

  private static String some(List<String> items, int most) {
    return items.size() <= most
        ? String.join(", ", items)
        : String.join(", ", items.subList(0, most - 1)) + ", ..., " + items.get(items.size() - 1);
  }
}
