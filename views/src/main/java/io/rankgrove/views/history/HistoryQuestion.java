package io.rankgrove.views.history;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.internal.assemble.MetricNames;
import io.rankgrove.model.internal.assemble.PathHistory;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobHistory;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.frame.Parameter;
import io.rankgrove.views.option.EnumWords;
import io.rankgrove.views.option.Given;
import io.rankgrove.views.option.Setting;
import io.rankgrove.views.option.Stretches;
import io.rankgrove.views.text.Records;
import io.rankgrove.views.text.ReportFormat;
import io.rankgrove.views.text.TextTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A question for one call path's value over time. */
public final class HistoryQuestion {
  private static final Setting PATH =
      new Setting("path", "PATH", "The call path: 'main > solve', its last names, or its id.");
  private static final Setting METRIC =
      new Setting(
          "metric", "COLUMN", "A metric or its laps (default: the default metric, inclusive).");

  public static final List<Setting> SETTINGS =
      List.of(
          PATH,
          METRIC,
          setting(Parameter.LAST),
          setting(Parameter.SINCE),
          setting(Parameter.UNTIL),
          Setting.FORMAT);

  private final Given given;
  private final ReportFormat format;
  private final String path;
  private final Stretch stretch;

  /** Reads {@link #SETTINGS} by their words. */
  public HistoryQuestion(List<Map.Entry<String, String>> parameters) {
    given = new Given(SETTINGS, parameters);
    format = ReportFormat.of(given);
    path =
        given
            .text(PATH)
            .orElseThrow(() -> new BadInputException("name a call path, as in path=main>solve"));
    stretch = Stretches.parse(parameter -> given.text(setting(parameter))).orElse(Stretch.WHOLE);
  }

  public Answer answer(JobData job) {
    PathHistory course =
        PathHistory.of(new JobHistory(job, stretch), path, given.text(METRIC).orElse(null));
    if (format == ReportFormat.TABLE) {
      return Answer.table(lines(course), false);
    }
    Records<PathHistory.Point> points =
        new Records<>(course.points())
            .field("startMs", point -> point.window().startMs())
            .field("endMs", point -> point.window().endMs())
            .field("value", PathHistory.Point::value);
    Map<String, @Nullable Object> document = new LinkedHashMap<>();
    document.put("path", course.path());
    document.put("metric", course.metric().name());
    document.put("unit", course.metric().unit());
    document.put("combine", course.metric().combine().map(EnumWords::of).orElse(null));
    document.put("warnings", course.warnings());
    document.put("points", points);
    return points.report(format, document, course.warnings(), 0);
  }

  private static List<String> lines(PathHistory course) {
    List<String> lines = new ArrayList<>();
    lines.add(
        MetricNames.withUnit(course.metric().name(), course.metric().unit())
            + " of "
            + TextTable.path(course.path()));
    course.warnings().forEach(warning -> lines.add("warning: " + warning));
    lines.addAll(
        new TextTable<>(course.points())
            .number("value", PathHistory.Point::value)
            .number("seconds", point -> point.window().lengthMs() / 1e3)
            .text("from", point -> Instant.ofEpochMilli(point.window().startMs()).toString())
            .lines());
    return lines;
  }

  private static Setting setting(Parameter parameter) {
    return new Setting(parameter.word(), parameter.valueLabel(), parameter.description());
  }
}
