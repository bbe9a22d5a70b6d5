package io.rankgrove.views.history;

import io.rankgrove.model.internal.assemble.MetricNames;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.read.RankLoads;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.api.Question;
import io.rankgrove.views.api.SourceParameter;
import io.rankgrove.views.api.View;
import io.rankgrove.views.option.Stretches;
import io.rankgrove.views.source.Sources;
import io.rankgrove.views.text.Records;
import io.rankgrove.views.text.ReportFormat;
import io.rankgrove.views.text.TextTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Each rank's work and waiting in each window of time, as a heat map needs them. */
record LoadsQuestion(ReportFormat format, Stretch stretch) implements Question {
  static final List<View.OptionGroup> OPTIONS =
      View.OptionGroup.ofReport(
          Stretches.LAST, Stretches.SINCE, Stretches.UNTIL, ReportFormat.OPTION);

  /** Three numbers, and in CSV a rank and two moments. */
  private static final int CELL_BYTES = 80;

  private record Cell(RankLoads.Rank rank, int position, Interval window) {}

  @Override
  public boolean isBinary() {
    return format.isBinary();
  }

  @Override
  public Answer answer(Function<SourceParameter, List<String>> named, Sources sources) {
    RankLoads loads = RankLoads.of(sources.open(named.apply(SourceParameter.ONE).get(0)), stretch);
    if (format == ReportFormat.TABLE) {
      return ReportFormat.table(lines(loads));
    }
    return format.forPrograms(
        (long) CELL_BYTES * loads.ranks().size() * loads.windows().size(),
        loads.status().warnings(),
        () -> cells(loads),
        out -> Records.writeJson(document(loads), out));
  }

  private static Map<String, Object> document(RankLoads loads) {
    Map<Integer, String> hosts = new HashMap<>();
    loads.status().ranks().forEach(rank -> hosts.put(rank.rank(), rank.host()));
    Map<String, Object> document = new LinkedHashMap<>();
    document.put("metric", loads.metric().name());
    document.put("unit", loads.metric().unit());
    document.put("warnings", loads.status().warnings());
    document.put(
        "windows",
        new Records<>(loads.windows())
            .field("startMs", Interval::startMs)
            .field("endMs", Interval::endMs));
    document.put(
        "ranks",
        new Records<>(loads.ranks())
            .field("rank", RankLoads.Rank::rank)
            .field("host", rank -> hosts.getOrDefault(rank.rank(), ""))
            .field("mergedUntilMs", RankLoads.Rank::mergedUntilMs)
            .field("work", RankLoads.Rank::work)
            .field("waiting", RankLoads.Rank::waiting)
            .field("mixed", RankLoads.Rank::mixed));
    return document;
  }

  private static Records<Cell> cells(RankLoads loads) {
    List<Cell> cells = new ArrayList<>();
    for (RankLoads.Rank rank : loads.ranks()) {
      for (int position = 0; position < loads.windows().size(); position++) {
        cells.add(new Cell(rank, position, loads.windows().get(position)));
      }
    }
    return new Records<>(cells)
        .field("rank", cell -> cell.rank.rank())
        .field("startMs", cell -> cell.window.startMs())
        .field("endMs", cell -> cell.window.endMs())
        .field("work", cell -> cell.rank.work()[cell.position])
        .field("waiting", cell -> cell.rank.waiting()[cell.position])
        .field("mixed", cell -> cell.rank.mixed()[cell.position]);
  }

  /** A reader of text gets each rank's totals, since a row of all windows would be too long. */
  private static List<String> lines(RankLoads loads) {
    List<Interval> windows = loads.windows();
    List<String> lines = new ArrayList<>();
    lines.add(
        "%s of each rank from %s to %s"
            .formatted(
                MetricNames.withUnit(loads.metric().name(), loads.metric().unit()),
                Instant.ofEpochMilli(windows.get(0).startMs()),
                Instant.ofEpochMilli(windows.get(windows.size() - 1).endMs())));
    loads.status().warnings().forEach(warning -> lines.add("warning: " + warning));
    lines.addAll(
        new TextTable<>(loads.ranks())
            .number("work", rank -> total(rank.work()))
            .number("waiting", rank -> total(rank.waiting()))
            .number("mixed", rank -> total(rank.mixed()))
            .text("rank", rank -> Integer.toString(rank.rank()))
            .lines());
    return lines;
  }

  private static double total(double[] seconds) {
    return Arrays.stream(seconds).filter(value -> !Double.isNaN(value)).sum();
  }
}
