package io.rankgrove.views.history;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.internal.assemble.MetricNames;
import io.rankgrove.model.internal.assemble.PathHistory;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobHistory;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.api.Question;
import io.rankgrove.views.api.SourceParameter;
import io.rankgrove.views.api.View;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.EnumWords;
import io.rankgrove.views.option.Option;
import io.rankgrove.views.option.Stretches;
import io.rankgrove.views.source.Sources;
import io.rankgrove.views.text.Records;
import io.rankgrove.views.text.ReportFormat;
import io.rankgrove.views.text.TextTable;
import io.rankgrove.views.text.UnitScales;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One call path's value over time. */
final class HistoryQuestion implements Question {
  private static final Option<String> PATH =
      Option.text(
          "path",
          "PATH",
          "The call path, which is required: 'main > solve', its last names, or its id.");
  private static final Option<String> METRIC =
      Option.text(
          "metric", "COLUMN", "A metric or its laps (default: the default metric, inclusive).");

  static final List<View.OptionGroup> OPTIONS =
      View.OptionGroup.ofReport(
          PATH, METRIC, Stretches.LAST, Stretches.SINCE, Stretches.UNTIL, ReportFormat.OPTION);

  private final Arguments given;
  private final ReportFormat format;
  private final String path;
  private final Stretch stretch;

  HistoryQuestion(Arguments given) {
    this.given = given;
    format = ReportFormat.of(given);
    path =
        given
            .get(PATH)
            .orElseThrow(() -> new BadInputException("name a call path, as in path=main>solve"));
    stretch = Stretches.parse(given).orElse(Stretch.WHOLE);
  }

  @Override
  public boolean isBinary() {
    return format.isBinary();
  }

  @Override
  public Answer answer(Function<SourceParameter, List<String>> named, Sources sources) {
    JobData job = sources.open(named.apply(SourceParameter.ONE).get(0));
    PathHistory history =
        PathHistory.of(new JobHistory(job, stretch), path, given.get(METRIC).orElse(null));
    if (format == ReportFormat.TABLE) {
      return ReportFormat.table(lines(history));
    }
    Records<PathHistory.Point> points =
        new Records<>(history.points())
            .whole("startMs", point -> point.window().startMs())
            .whole("endMs", point -> point.window().endMs())
            .real("value", PathHistory.Point::value);
    Map<String, @Nullable Object> document = new LinkedHashMap<>();
    document.put("path", history.path());
    document.put("metric", history.metric().name());
    document.put("unit", history.metric().unit());
    document.put(UnitScales.FIELD, UnitScales.of(Stream.of(history.metric().unit())));
    document.put("combine", history.metric().combine().map(EnumWords::of).orElse(null));
    document.put("warnings", history.warnings());
    document.put("points", points);
    return points.report(format, document, history.warnings(), 0);
  }

  private static List<String> lines(PathHistory history) {
    List<String> lines = new ArrayList<>();
    lines.add(
        MetricNames.withUnit(history.metric().name(), history.metric().unit())
            + " of "
            + TextTable.path(history.path()));
    history.warnings().forEach(warning -> lines.add("warning: " + warning));
    lines.addAll(
        new TextTable<>(history.points())
            .number("value", PathHistory.Point::value)
            .number("seconds", point -> point.window().lengthMs() / 1e3)
            .text("from", point -> Instant.ofEpochMilli(point.window().startMs()).toString())
            .lines());
    return lines;
  }
}
