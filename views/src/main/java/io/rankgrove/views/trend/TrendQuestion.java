package io.rankgrove.views.trend;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Wording;
import io.rankgrove.model.diff.OverRanks;
import io.rankgrove.model.internal.trend.Trend;
import io.rankgrove.model.internal.trend.TrendRuns;
import io.rankgrove.model.internal.trend.TrendSource;
import io.rankgrove.model.scaling.internal.ScalingRun;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.api.Question;
import io.rankgrove.views.api.SourceParameter;
import io.rankgrove.views.api.View;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.CommonOptions;
import io.rankgrove.views.option.Option;
import io.rankgrove.views.option.OptionValue;
import io.rankgrove.views.source.SourceNames;
import io.rankgrove.views.source.Sources;
import io.rankgrove.views.text.ReportFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How each call path changed over a series of runs. */
final class TrendQuestion implements Question {
  private static final double DEFAULT_MIN_SHARE_PERCENT = 0.1;
  private static final double DEFAULT_MIN_CHANGE_PERCENT = 3;

  static final SourceParameter SOURCES =
      new SourceParameter(
          "source",
          SourceParameter.Count.SERIES,
          "job:NAME for all its runs, a profile or saved job, or a directory with runs at any depth."
              + " A quoted pattern with * or ? stands for several, and #KEY=VALUE after it chooses.");

  private static final Option<String> BY =
      Option.text(
          "by",
          "KEY",
          "Order the runs by this parameter or metadata, or by name, dir1 or modified (default: by time).");
  private static final Option<List<String>> GROUP =
      Option.of(
              "group",
              "KEY,...",
              "A series for each value of these, or none for one series (default: split runs that take turns).",
              OptionValue::items)
          .repeatable();
  private static final Option<Double> MIN_CHANGE =
      Option.of(
          "min-change",
          "PERCENT",
          "Report no change below this percentage of its path (default: 3).",
          value -> value.percent(Double.POSITIVE_INFINITY));
  private static final Option<Double> MIN_SHARE =
      Option.of(
          "min-share",
          "PERCENT",
          "Ignore paths that are below this percentage of every run (default: 0.1).",
          value -> value.percent(100));

  static final List<View.OptionGroup> OPTIONS =
      View.OptionGroup.ofReport(
          BY,
          GROUP,
          CommonOptions.METRIC,
          CommonOptions.REDUCE,
          MIN_CHANGE,
          MIN_SHARE,
          CommonOptions.TOP,
          ReportFormat.OPTION);

  private final Wording wording;
  private final ReportFormat format;
  private final @Nullable String metric;
  private final OverRanks over;
  private final Trend.Settings settings;
  private final int top;

  TrendQuestion(Arguments given) {
    wording = given.wording();
    format = ReportFormat.of(given);
    metric = given.get(CommonOptions.METRIC).orElse(null);
    over = given.get(CommonOptions.REDUCE).orElse(OverRanks.MEAN);
    settings =
        new Trend.Settings(
            given.get(BY),
            given.items(GROUP),
            given.get(MIN_SHARE).orElse(DEFAULT_MIN_SHARE_PERCENT),
            given.get(MIN_CHANGE).orElse(DEFAULT_MIN_CHANGE_PERCENT));
    top = given.get(CommonOptions.TOP).orElse(format.defaultRows());
  }

  @Override
  public boolean isBinary() {
    return format.isBinary();
  }

  @Override
  public Answer answer(Function<SourceParameter, List<String>> named, Sources sources) {
    List<TrendSource> runs = find(named.apply(SOURCES), sources);
    if (runs.size() == 1) {
      throw new BadInputException(
          runs.get(0).run().name()
              + " is a single run; name a job with several runs, a pattern, or a directory of runs");
    }
    Trend trend =
        Trend.of(new TrendRuns(runs, metric, over, sources.limits()), settings, sources.limits());
    List<String> warnings = wording.spell(trend.warnings()).stream().map(sources::shown).toList();
    TrendListing listing = new TrendListing(trend, settings, over, top, warnings);
    return format == ReportFormat.TABLE
        ? ReportFormat.table(new TrendTable(listing).lines())
        : new TrendRecords(listing).report(format);
  }

  private static List<TrendSource> find(List<String> named, Sources sources) {
    List<TrendSource> runs = new ArrayList<>();
    for (String source : named) {
      SourceNames.jobName(source)
          .map(job -> new TrendSource(new ScalingRun(source, () -> sources.open(source)), job, 0))
          .ifPresent(runs::add);
    }
    List<String> files = named.stream().filter(source -> !SourceNames.isJob(source)).toList();
    if (!files.isEmpty()) {
      runs.addAll(sources.series(files));
    }
    return runs;
  }
}
