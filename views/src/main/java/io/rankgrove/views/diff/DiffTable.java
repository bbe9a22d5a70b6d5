package io.rankgrove.views.diff;

import io.rankgrove.model.diff.Change;
import io.rankgrove.model.diff.Diff;
import io.rankgrove.model.diff.Gate;
import io.rankgrove.model.diff.OverRanks;
import io.rankgrove.model.diff.RunProfile;
import io.rankgrove.model.internal.assemble.MetricNames;
import io.rankgrove.views.option.EnumWords;
import io.rankgrove.views.option.Stretches;
import io.rankgrove.views.text.DistinctPaths;
import io.rankgrove.views.text.Text;
import io.rankgrove.views.text.TextTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** A diff for people. */
final class DiffTable {
  private static final int SOURCES_NAMED = 3;

  private final GatedDiff comparison;
  private final Diff diff;
  private final String unit;

  DiffTable(GatedDiff comparison) {
    this.comparison = comparison;
    diff = comparison.diff();
    unit = comparison.reference().unit();
  }

  List<String> lines() {
    List<String> lines = new ArrayList<>();
    lines.add(
        MetricNames.withUnit(comparison.reference().metric(), unit)
            + ", "
            + EnumWords.of(comparison.over())
            + " over ranks");
    lines.add("base: " + side(diff.baseRuns()) + stretch(comparison.baseRuns()));
    lines.add("new:  " + side(diff.newRuns()) + stretch(comparison.newRuns()));
    if (comparison.over() == OverRanks.MEAN
        && !rankCounts(diff.baseRuns()).equals(rankCounts(diff.newRuns()))) {
      lines.add(
          "the rank counts differ; if the runs share the same work, compare with --reduce sum");
    }
    diff.total().ifPresent(total -> lines.add(total(total)));
    lines.add(
        "matched: %s of the base and %s of the new"
            .formatted(share(diff.matchedPercentOfBase()), share(diff.matchedPercentOfNew())));
    diff.warnings().forEach(warning -> lines.add("warning: " + warning));
    lines.add("");
    lines.addAll(paths());
    int others = diff.changes().size() - comparison.rows().size();
    lines.addAll(TextTable.morePaths(others, "--top and --min-share"));
    if (comparison.gate() != null) {
      lines.addAll(List.of("", verdict(comparison.gate())));
    }
    return lines;
  }

  private List<String> paths() {
    boolean severalBefore = diff.baseRuns().size() > 1;
    boolean severalAfter = diff.newRuns().size() > 1;
    return new TextTable<>(comparison.rows())
        .text("change", row -> signed(row.change().difference()))
        .text("percent", row -> percent(row.change()))
        .number("base", row -> row.change().before())
        .text("spread", row -> severalBefore ? TextTable.number(row.change().beforeSpread()) : "")
        .number("new", row -> row.change().after())
        .text("spread", row -> severalAfter ? TextTable.number(row.change().afterSpread()) : "")
        .text("share", row -> share(row.sharePercent()))
        .text(
            "note",
            row -> comparison.fails(row) ? "FAILS" : row.change().isWithinSpread() ? "noise" : "")
        .text("path", DistinctPaths.of(comparison.rows(), row -> diff.path(row.id())))
        .lines();
  }

  private String total(Change total) {
    return "total: %s to %s (%s%s)"
        .formatted(
            TextTable.number(total.before()),
            TextTable.withUnit(total.after(), unit),
            percent(total),
            total.isWithinSpread() ? ", within the spread" : "");
  }

  private String verdict(Gate gate) {
    String limit = " by more than " + Text.exact(gate.failAbovePercent()) + "%";
    String share = " of at least " + Text.exact(gate.minSharePercent()) + "% of the run";
    if (!comparison.failed()) {
      return "passed: neither the total nor a path" + share + " grew" + limit;
    }
    StringJoiner grown = new StringJoiner(" and ", "FAILED: ", " grew" + limit);
    if (gate.failsOnTotal(diff)) {
      grown.add("the total");
    }
    if (comparison.failingPaths() > 0) {
      grown.add(TextTable.counted(comparison.failingPaths(), "path") + share);
    }
    return grown.toString();
  }

  private static String side(List<RunProfile> runs) {
    String sources =
        runs.stream()
            .limit(SOURCES_NAMED)
            .map(RunProfile::source)
            .collect(Collectors.joining(", "));
    List<Integer> counts = rankCounts(runs);
    return (runs.size() > 1 ? "median of " + runs.size() + " runs: " : "")
        + sources
        + (runs.size() > SOURCES_NAMED ? ", ..." : "")
        + (counts.size() > 1 ? " (" + counts.get(0) + " to " : " (")
        + TextTable.counted(counts.get(counts.size() - 1), "rank")
        + ")";
  }

  private static String stretch(List<ComparedRun> runs) {
    ComparedRun first = runs.get(0);
    if (first.stretch() == null) {
      return "";
    }
    if (runs.size() > 1) {
      return ", a stretch of each";
    }
    return ", "
        + Stretches.describe(first.stretch())
        + (first.scale() == 1
            ? ""
            : ", times " + TextTable.number(first.scale()) + " to be as long as the new");
  }

  private static List<Integer> rankCounts(List<RunProfile> runs) {
    return runs.stream().map(RunProfile::ranks).distinct().sorted().toList();
  }

  private static String percent(Change change) {
    if (change.presence() != Change.Presence.BOTH) {
      return EnumWords.of(change.presence());
    }
    return Double.isFinite(change.percent())
        ? String.format(Locale.ROOT, "%+.1f%%", change.percent())
        : "from 0";
  }

  private static String signed(double value) {
    return (value > 0 ? "+" : "") + TextTable.number(value);
  }

  private static String share(double percent) {
    return String.format(Locale.ROOT, "%.1f%%", percent);
  }
}
