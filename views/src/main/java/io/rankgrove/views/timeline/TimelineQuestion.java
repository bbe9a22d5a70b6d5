package io.rankgrove.views.timeline;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Message;
import io.rankgrove.model.Wording;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.timeline.Timeline;
import io.rankgrove.model.internal.timeline.TimelineQuery;
import io.rankgrove.model.internal.timeline.TimelineQuery.Content;
import io.rankgrove.model.internal.timeline.TimelineScan;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.api.Question;
import io.rankgrove.views.api.SourceParameter;
import io.rankgrove.views.api.View;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.CommonOptions;
import io.rankgrove.views.option.Option;
import io.rankgrove.views.option.OptionValue;
import io.rankgrove.views.option.Stretches;
import io.rankgrove.views.source.Sources;
import io.rankgrove.views.text.ReportFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** When each rank of one source was busy with what. */
final class TimelineQuestion implements Question {
  private static final int DEFAULT_BINS = 60;
  private static final int TABLE_ROWS = 32;

  private static final Option<Integer> BINS =
      Option.count("bins", "Divide the time into N bins (default: 60).");
  private static final Option<Long> BIN_WIDTH =
      timeNs("bin-width", "Or into bins of this width, such as 10ms.");
  private static final Option<Boolean> LOAD =
      Option.flag(
          "load", "Add up the ranges by weight, which may pass 100%, instead of uniting them.");
  private static final Option<Long> START =
      timeNs("start", "Begin this long after the earliest rank's start, such as 1.5s.");
  private static final Option<Long> END = timeNs("end", "End there, counted likewise.");
  private static final Option<Long> LAST = timeNs("last", "Only so much before the end.");
  private static final Option<Boolean> TRIM =
      Option.flag(
          "trim", "Observe each rank only from the first start to the last end of what is shown.");
  private static final Option<Boolean> ALIGN =
      Option.flag("align", "Start each rank at 0, for clocks that differ.");
  private static final Option<Integer> ROWS =
      Option.count(
          "rows", "Join consecutive ranks into at most N rows (default: none, but 32 in a table).");
  private static final Option<Boolean> RANGES =
      Option.flag("ranges", "List the united or overlapping ranges instead of bins.");
  private static final Option<Boolean> SUMMARY =
      Option.flag("summary", "Give only each rank's busy, idle and communication time.");
  private static final Option<Boolean> COLOR =
      CommonOptions.color("Whether the heat map is coloured.");

  static final List<View.OptionGroup> OPTIONS =
      View.OptionGroup.ofReport(
          BINS,
          BIN_WIDTH,
          TimelineChoices.CATEGORY,
          TimelineChoices.OVERLAP,
          TimelineChoices.DEFINE,
          LOAD,
          START,
          END,
          LAST,
          Stretches.SINCE,
          Stretches.UNTIL,
          TRIM,
          ALIGN,
          TimelineChoices.RANK,
          TimelineChoices.THREAD,
          TimelineChoices.STREAM,
          ROWS,
          RANGES,
          SUMMARY,
          COLOR,
          ReportFormat.OPTION);

  private final Wording wording;
  private final List<Message> unused;
  private final TimelineQuery query;
  private final ReportFormat format;
  private final boolean colored;

  TimelineQuestion(Arguments given) {
    wording = given.wording();
    Content content = content(given);
    ReportFormat asked = ReportFormat.of(given);
    // A list of a million ranges is for programs, and CSV needs no pass for its widths.
    format = content == Content.RANGES && asked == ReportFormat.TABLE ? ReportFormat.CSV : asked;
    boolean table = format == ReportFormat.TABLE;
    colored = given.has(COLOR) && table;
    int mostRows = given.get(ROWS).orElse(table ? TABLE_ROWS : Integer.MAX_VALUE);
    query = TimelineChoices.query(given, content, axis(given), mostRows);
    unused =
        new ArrayList<>(
            asked == ReportFormat.TABLE
                ? List.of()
                : given.unused("on JSON, CSV and Parquet", COLOR));
    unused.addAll(
        switch (content) {
          case RANGES -> given.unused("on a list of ranges", BINS, BIN_WIDTH, ROWS);
          case NONE -> given.unused("on a summary", BINS, BIN_WIDTH);
          case COVERAGE, LOAD -> List.<Message>of();
        });
  }

  @Override
  public List<Message> unusedOptions() {
    return unused;
  }

  @Override
  public boolean mayHaveColor() {
    return colored;
  }

  @Override
  public boolean isBinary() {
    return format.isBinary();
  }

  @Override
  public Answer answer(Function<SourceParameter, List<String>> named, Sources sources) {
    JobData job = sources.open(named.apply(SourceParameter.ONE).get(0));
    Timeline timeline = TimelineScan.of(job, query, sources.limits());
    List<String> warnings = wording.spell(timeline.warnings());
    return format == ReportFormat.TABLE
        ? ReportFormat.coloredTable(new TimelineTable(timeline, warnings, query, colored).lines())
        : new TimelineRecords(timeline, warnings, query.content()).report(format);
  }

  private static Content content(Arguments given) {
    Map<Option<Boolean>, Content> modes =
        Map.of(LOAD, Content.LOAD, RANGES, Content.RANGES, SUMMARY, Content.NONE);
    List<Option<Boolean>> chosen = modes.keySet().stream().filter(given::has).toList();
    if (chosen.size() > 1) {
      throw new BadInputException(
          Message.of(
              "give only one of %s, %s and %s",
              LOAD.mention(), RANGES.mention(), SUMMARY.mention()));
    }
    return chosen.stream().findFirst().map(modes::get).orElse(Content.COVERAGE);
  }

  private static TimelineQuery.Axis axis(Arguments given) {
    int bins = given.get(BINS).orElse(DEFAULT_BINS);
    if (bins > TimelineQuery.Axis.MOST_BINS) {
      throw new OptionValue(BINS.name(), "" + bins)
          .needs("at most " + TimelineQuery.Axis.MOST_BINS);
    }
    Optional<Long> widthNs = given.get(BIN_WIDTH);
    if (widthNs.isPresent() && given.get(BINS).isPresent()) {
      throw new BadInputException(
          Message.of("give either %s or %s", BINS.mention(), BIN_WIDTH.mention()));
    }
    if (widthNs.orElse(1L) == 0) {
      throw new OptionValue(BIN_WIDTH.name(), "0").needs("at least 1ns");
    }
    return new TimelineQuery.Axis(
        bins,
        widthNs.orElse(0L),
        given.get(START).orElse(0L),
        given.get(END).orElse(Long.MAX_VALUE),
        given.get(LAST).orElse(Long.MAX_VALUE),
        Stretches.between(given.get(Stretches.SINCE), given.get(Stretches.UNTIL))
            .orElse(Stretch.WHOLE),
        given.has(ALIGN),
        given.has(TRIM));
  }

  private static Option<Long> timeNs(String name, String description) {
    return Option.of(name, "TIME", description, value -> value.duration().toNanos());
  }
}
