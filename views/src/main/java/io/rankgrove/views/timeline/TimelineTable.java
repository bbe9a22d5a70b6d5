package io.rankgrove.views.timeline;

import io.rankgrove.model.internal.timeline.TimeTexts;
import io.rankgrove.model.internal.timeline.Timeline;
import io.rankgrove.model.internal.timeline.Timeline.RankSummary;
import io.rankgrove.model.internal.timeline.Timeline.Row;
import io.rankgrove.model.internal.timeline.TimelineQuery;
import io.rankgrove.model.internal.timeline.TimelineQuery.Content;
import io.rankgrove.model.time.Bins;
import io.rankgrove.views.format.TreeHeader;
import io.rankgrove.views.option.EnumWords;
import io.rankgrove.views.text.Text;
import io.rankgrove.views.text.TextTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;

/** A timeline for people: a heat map for each category, then the summary. */
record TimelineTable(
    Timeline timeline, List<String> warnings, TimelineQuery query, boolean colored) {
  /** With too many ranks to list, so many from each end of their order by idle time. */
  private static final int EXTREMES = 5;

  /** A line of the summary: one rank, or the mean of several. */
  private record Line(String label, List<RankSummary> ranks) {
    double meanNs(ToLongFunction<RankSummary> field) {
      return ranks.stream().mapToDouble(r -> (double) field.applyAsLong(r)).average().orElse(0);
    }

    String part(ToLongFunction<RankSummary> field, ToLongFunction<RankSummary> whole) {
      double percent = Bins.percent(meanNs(field), meanNs(whole));
      return Double.isNaN(percent)
          ? ""
          : String.format(Locale.ROOT, "%s %3.0f%%", TimeTexts.describe(meanNs(field)), percent);
    }
  }

  /** Users' text in them is safe for a terminal. */
  List<String> lines() {
    List<String> lines = new ArrayList<>();
    if (timeline.live()) {
      lines.add(Text.printable(TreeHeader.state(timeline.status())));
    }
    lines.add(title());
    warnings.forEach(warning -> lines.add("warning: " + Text.printable(warning)));
    if (!timeline.rows().isEmpty()) {
      lines.addAll(maps());
    }
    lines.add("");
    lines.addAll(summary());
    return lines;
  }

  private String title() {
    String subject =
        TextTable.counted(timeline.summary().size(), "rank")
            + " over "
            + TimeTexts.describe((double) (timeline.endNs() - timeline.startNs()));
    return query.content() == Content.NONE
        ? subject
        : "%s of %s, in %s of %s"
            .formatted(
                EnumWords.of(query.content()),
                subject,
                TextTable.counted(timeline.binCount(), "bin"),
                TimeTexts.describe((double) timeline.binWidthNs()));
  }

  private List<String> maps() {
    List<Row> rows = timeline.rows();
    int labelWidth = 2 + rows.stream().mapToInt(row -> HeatMap.label(row).length()).max().orElse(0);
    int perCategory = rows.size() / timeline.categories().size();
    List<String> lines = new ArrayList<>(List.of(""));
    for (int first = 0; first < rows.size(); first += perCategory) {
      lines.addAll(
          new HeatMap(rows.subList(first, first + perCategory), colored).lines(labelWidth));
    }
    String start = TimeTexts.describe((double) timeline.startNs());
    String end = TimeTexts.describe((double) timeline.endNs());
    int gap = Math.max(1, timeline.binCount() + 2 - start.length() - end.length());
    lines.add(" ".repeat(labelWidth + 1) + start + " ".repeat(gap) + end);
    lines.add(HeatMap.LEGEND);
    return lines;
  }

  private List<String> summary() {
    List<RankSummary> all = timeline.summary();
    List<RankSummary> listed =
        all.size() > Math.max(query.mostRows(), 2 * EXTREMES) ? extremes() : all;
    List<Line> rows = new ArrayList<>();
    listed.forEach(rank -> rows.add(new Line(Integer.toString(rank.rank()), List.of(rank))));
    if (all.size() > 1) {
      rows.add(new Line("mean", all));
    }
    TextTable<Line> table =
        new TextTable<>(rows)
            .text("rank", Line::label)
            .text("observed", line -> TimeTexts.describe(line.meanNs(RankSummary::observedNs)))
            .text("busy", line -> line.part(RankSummary::busyNs, RankSummary::observedNs))
            .text("idle", line -> line.part(RankSummary::idleNs, RankSummary::observedNs));
    if (all.stream().anyMatch(rank -> rank.computeNs() > 0)) {
      table.text("compute", line -> line.part(RankSummary::computeNs, RankSummary::observedNs));
    }
    List<String> lines =
        table
            .text(
                "comm hidden",
                line -> line.part(RankSummary::hiddenNs, RankSummary::communicationNs))
            .text(
                "comm exposed",
                line -> line.part(RankSummary::exposedNs, RankSummary::communicationNs))
            .alignedLines();
    if (listed.size() < all.size()) {
      lines.add(
          "(the %s most and least idle; --rows or --format csv gives more)".formatted(EXTREMES));
    }
    return lines;
  }

  private List<RankSummary> extremes() {
    List<RankSummary> sorted = new ArrayList<>(timeline.summary());
    sorted.sort(Comparator.comparingLong(RankSummary::idleNs).reversed());
    sorted.subList(EXTREMES, sorted.size() - EXTREMES).clear();
    return sorted;
  }
}
