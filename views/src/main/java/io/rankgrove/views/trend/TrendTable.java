package io.rankgrove.views.trend;

import io.rankgrove.model.internal.assemble.MetricNames;
import io.rankgrove.model.internal.trend.GroupTrend;
import io.rankgrove.model.internal.trend.PathTrend;
import io.rankgrove.model.internal.trend.TrendChange;
import io.rankgrove.model.internal.trend.TrendRun;
import io.rankgrove.views.option.EnumWords;
import io.rankgrove.views.text.DistinctPaths;
import io.rankgrove.views.text.TextTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A trend for people. */
final class TrendTable {
  private static final int NAMES_LISTED = 4;
  private static final int LONGEST_VALUE = 40;

  private final TrendListing listing;

  /** A path has a line for each change, or one without any. */
  private record Line(PathTrend path, @Nullable TrendChange change, boolean isFirst) {
    String of(Function<TrendChange, String> cell) {
      return change == null ? "" : cell.apply(change);
    }
  }

  TrendTable(TrendListing listing) {
    this.listing = listing;
  }

  List<String> lines() {
    List<GroupTrend> groups = listing.trend().groups();
    int runs = groups.stream().mapToInt(group -> group.group().runs().size()).sum();
    List<String> lines = new ArrayList<>();
    lines.add(
        "%s, %s over ranks; %s ordered by %s"
            .formatted(
                MetricNames.withUnit(listing.reference().metric(), listing.reference().unit()),
                EnumWords.of(listing.over()),
                TextTable.counted(runs, "run"),
                listing.trend().order().description()));
    listing.warnings().forEach(warning -> lines.add("warning: " + warning));
    for (GroupTrend group : groups) {
      lines.addAll(List.of("", heading(group)));
      lines.addAll(table(group));
      lines.addAll(TextTable.morePaths(group.paths().size() - listing.top(), "--top"));
      lines.addAll(circumstances(group));
    }
    return lines;
  }

  private String heading(GroupTrend group) {
    List<TrendRun> runs = group.group().runs();
    String name = group.group().name();
    return "%s%s from %s to %s: %s"
        .formatted(
            name.isEmpty() ? "" : name + ", ",
            TextTable.counted(runs.size(), "run"),
            place(group, 0),
            place(group, runs.size() - 1),
            verdict(group));
  }

  private static String verdict(GroupTrend group) {
    long changed = group.paths().stream().filter(PathTrend::hasChanged).count();
    if (changed > 0) {
      return TextTable.counted((int) changed, "path") + " changed";
    }
    if (group.total().filter(PathTrend::hasChanged).isPresent()) {
      return "the total changed, and no single path beyond its noise";
    }
    if (group.group().runs().size() < GroupTrend.FEWEST_RUNS) {
      return "it takes " + GroupTrend.FEWEST_RUNS + " runs to confirm a change";
    }
    return group.first(Integer.MAX_VALUE).stream().allMatch(path -> path.changes().isEmpty())
        ? "no change beyond the noise"
        : "no confirmed change";
  }

  private List<String> table(GroupTrend group) {
    List<PathTrend> paths = group.first(listing.top());
    Function<PathTrend, String> names = DistinctPaths.of(paths, listing::path, this::name);
    return new TextTable<>(paths.stream().flatMap(TrendTable::linesOf).toList())
        .label(
            "runs",
            line ->
                line.isFirst ? Sparkline.of(line.path.series().values(), line.path.levels()) : "")
        .text("before", line -> line.of(change -> TextTable.number(change.before())))
        .number("level", line -> line.change == null ? lastLevel(line.path) : line.change.after())
        .text("change", line -> line.of(TrendTable::percent))
        .label("at", line -> line.of(change -> place(group, change.run())))
        .label("note", line -> line.of(TrendTable::note))
        .text("path", line -> names.apply(line.path))
        .lines();
  }

  private static Stream<Line> linesOf(PathTrend path) {
    List<TrendChange> changes = path.changes();
    return changes.isEmpty()
        ? Stream.of(new Line(path, null, true))
        : IntStream.range(0, changes.size())
            .mapToObj(at -> new Line(path, changes.get(at), at == 0));
  }

  /** What else happened at the runs with a step, and the runs whose total was set aside. */
  private List<String> circumstances(GroupTrend group) {
    List<String> lines = new ArrayList<>();
    for (int run : group.runsWithSteps()) {
      List<String> news = new ArrayList<>();
      TrendRun now = group.group().runs().get(run);
      group
          .keysChangedAt(run)
          .forEach(
              (key, before) ->
                  news.add(
                      "%s from '%s' to '%s'".formatted(key, brief(before), brief(now.value(key)))));
      if (!news.isEmpty()) {
        lines.add("at " + place(group, run) + ", also changed: " + some(news));
      }
    }
    for (int run : group.sharedSteps()) {
      lines.add(
          "at %s, most paths step together, as after a change of the machine, the build or the input"
              .formatted(place(group, run)));
    }
    List<Integer> outliers = group.total().map(PathTrend::outliers).orElse(List.of());
    if (!outliers.isEmpty()) {
      lines.add(
          "set aside as outliers: "
              + some(outliers.stream().map(run -> place(group, run)).toList()));
    }
    return lines;
  }

  private String name(PathTrend path) {
    if (path.series().isTotal()) {
      return "(total)";
    }
    return TextTable.path(listing.path(path))
        + (path.series().withCallees() ? ", with its callees" : "");
  }

  private String place(GroupTrend group, int run) {
    return listing.place(group.group().runs().get(run));
  }

  private static double lastLevel(PathTrend path) {
    return path.levels()[path.levels().length - 1];
  }

  private static String percent(TrendChange change) {
    return switch (change.kind()) {
      case STEP, DRIFT -> String.format(Locale.ROOT, "%+.1f%%", change.percent());
      case APPEARS, DISAPPEARS -> EnumWords.of(change.kind());
    };
  }

  private static String note(TrendChange change) {
    return change.kind() == TrendChange.Kind.DRIFT
        ? "drift"
        : change.confirmed() ? "" : "unconfirmed";
  }

  private static String brief(String value) {
    return value.length() <= LONGEST_VALUE ? value : value.substring(0, LONGEST_VALUE) + "...";
  }

  private static String some(List<String> items) {
    return items.stream().limit(NAMES_LISTED).collect(Collectors.joining(", "))
        + (items.size() > NAMES_LISTED ? " and " + (items.size() - NAMES_LISTED) + " more" : "");
  }
}
