package io.rankgrove.views.history;

import io.rankgrove.model.Message;
import io.rankgrove.model.internal.assemble.MetricNames;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.RankLoads;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.api.Question;
import io.rankgrove.views.api.SourceParameter;
import io.rankgrove.views.api.View;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.Option;
import io.rankgrove.views.option.Stretches;
import io.rankgrove.views.source.Sources;
import io.rankgrove.views.text.Records;
import io.rankgrove.views.text.ReportFormat;
import io.rankgrove.views.text.TextTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Each rank's work and waiting in each window of time, as a heat map needs them. */
final class LoadsQuestion implements Question {
  private static final Option<Integer> ROWS =
      Option.count(
          "rows",
          "In JSON, join consecutive ranks into at most N rows, each with its busiest rank of every window.");

  static final List<View.OptionGroup> OPTIONS =
      View.OptionGroup.ofReport(
          Stretches.LAST, Stretches.SINCE, Stretches.UNTIL, ROWS, ReportFormat.OPTION);

  /** Three numbers, and in CSV a rank and two moments. */
  private static final int CELL_BYTES = 80;

  private record Cell(RankLoads.Rank rank, int position, Interval window) {}

  private final ReportFormat format;
  private final Optional<Stretch> stretch;
  private final int mostRows;
  private final List<Message> unused;

  LoadsQuestion(Arguments given) {
    format = ReportFormat.of(given);
    stretch = Stretches.parse(given);
    boolean json = format == ReportFormat.JSON;
    mostRows = given.get(ROWS).filter(rows -> json).orElse(Integer.MAX_VALUE);
    unused = json ? List.of() : given.unused("on other formats than JSON", ROWS);
  }

  @Override
  public boolean isBinary() {
    return format.isBinary();
  }

  @Override
  public Answer answer(Function<SourceParameter, List<String>> named, Sources sources) {
    JobData job = sources.open(named.apply(SourceParameter.ONE).get(0));
    // Clients poll this from a job's start, and for jobs of any kind.
    Optional<RankLoads> found =
        format == ReportFormat.JSON && stretch.isEmpty()
            ? RankLoads.read(job, Stretch.WHOLE)
            : Optional.of(RankLoads.of(job, stretch.orElse(Stretch.WHOLE)));
    return found
        .map(this::report)
        .orElseGet(
            () -> new Records<>(List.of()).report(format, LoadsDocument.EMPTY, List.of(), 0));
  }

  @Override
  public List<Message> unusedOptions() {
    return unused;
  }

  private Answer report(RankLoads loads) {
    if (format == ReportFormat.TABLE) {
      return ReportFormat.table(lines(loads));
    }
    return format.forPrograms(
        (long) CELL_BYTES * Math.min(mostRows, loads.ranks().size()) * loads.windows().size(),
        loads.status().warnings(),
        () -> cells(loads),
        out -> Records.writeJson(LoadsDocument.of(loads, mostRows), out));
  }

  private static Records<Cell> cells(RankLoads loads) {
    List<Cell> cells = new ArrayList<>();
    for (RankLoads.Rank rank : loads.ranks()) {
      for (int position = 0; position < loads.windows().size(); position++) {
        cells.add(new Cell(rank, position, loads.windows().get(position)));
      }
    }
    return new Records<>(cells)
        .whole("rank", cell -> cell.rank.rank())
        .whole("startMs", cell -> cell.window.startMs())
        .whole("endMs", cell -> cell.window.endMs())
        .real("work", cell -> cell.rank.work()[cell.position])
        .real("waiting", cell -> cell.rank.waiting()[cell.position])
        .real("mixed", cell -> cell.rank.mixed()[cell.position]);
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
