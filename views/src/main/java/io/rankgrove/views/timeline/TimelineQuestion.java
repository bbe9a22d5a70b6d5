package io.rankgrove.views.timeline;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limits;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.timeline.TimeTexts;
import io.rankgrove.model.internal.timeline.Timeline;
import io.rankgrove.model.internal.timeline.TimelineQuery;
import io.rankgrove.model.internal.timeline.TimelineQuery.Content;
import io.rankgrove.model.internal.timeline.TimelineScan;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.option.Given;
import io.rankgrove.views.option.Setting;
import io.rankgrove.views.text.ReportFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What {@code timeline} and its routes were asked. */
public final class TimelineQuestion {
  private static final int DEFAULT_BINS = 60;
  private static final int TABLE_ROWS = 32;

  private static final Setting BINS =
      new Setting("bins", "N", "Divide the time into N bins (default: 60).");
  private static final Setting BIN_WIDTH =
      new Setting("bin-width", "TIME", "Or into bins of this width, such as 10ms.");
  private static final Setting LOAD =
      new Setting(
          "load", "", "Add up the ranges by weight, which may pass 100%, instead of uniting them.");
  private static final Setting START =
      new Setting("start", "TIME", "Begin this long after the earliest window, such as 1.5s.");
  private static final Setting END = new Setting("end", "TIME", "End there, counted likewise.");
  private static final Setting LAST = new Setting("last", "TIME", "Only so much before the end.");
  private static final Setting TRIM =
      new Setting("trim", "", "Cut each window to the first start and last end of what is shown.");
  private static final Setting ALIGN =
      new Setting("align", "", "Start each rank's window at 0, for clocks that differ.");
  private static final Setting ROWS =
      new Setting(
          "rows",
          "N",
          "Join consecutive ranks into at most N rows (default: none, but 32 in a table).");
  private static final Setting RANGES =
      new Setting("ranges", "", "List the united or overlapping ranges instead of bins.");
  private static final Setting SUMMARY =
      new Setting("summary", "", "Give only each rank's busy, idle and communication time.");
  private static final Setting COLOR =
      new Setting("color", "auto|always|never", "Whether the heat map is coloured.");

  public static final List<Setting> SETTINGS =
      List.of(
          BINS,
          BIN_WIDTH,
          TimelineChoices.CATEGORY,
          TimelineChoices.OVERLAP,
          TimelineChoices.DEFINE,
          LOAD,
          START,
          END,
          LAST,
          TRIM,
          ALIGN,
          TimelineChoices.RANK,
          TimelineChoices.THREAD,
          TimelineChoices.STREAM,
          ROWS,
          RANGES,
          SUMMARY,
          COLOR,
          Setting.FORMAT);

  private enum When {
    AUTO,
    ALWAYS,
    NEVER
  }

  private final TimelineQuery query;
  private final ReportFormat format;
  private final boolean colored;

  /**
   * Reads {@link #SETTINGS} by their words.
   *
   * @throws BadInputException for whatever is wrong without regard to the data
   */
  public TimelineQuestion(List<Map.Entry<String, String>> parameters) {
    Given given = new Given(SETTINGS, parameters);
    Content content = content(given);
    ReportFormat asked = ReportFormat.of(given);
    // A list of a million ranges is for programs, and CSV needs no pass for its widths.
    format = content == Content.RANGES && asked == ReportFormat.TABLE ? ReportFormat.CSV : asked;
    boolean table = format == ReportFormat.TABLE;
    colored = given.choice(COLOR, When.values()).orElse(When.AUTO) == When.ALWAYS && table;
    TimelineChoices choices = new TimelineChoices(given);
    query =
        new TimelineQuery(
            choices.definitions(),
            choices.shown(),
            choices.overlaps(),
            content,
            axis(given),
            choices.filter(),
            given.count(ROWS).orElse(table ? TABLE_ROWS : Integer.MAX_VALUE));
  }

  /** Whether the answer has a terminal's escape codes. */
  public boolean isColored() {
    return colored;
  }

  public Answer answer(JobData job, Limits limits) {
    Timeline timeline = TimelineScan.of(job, query, limits);
    return format == ReportFormat.TABLE
        ? Answer.verbatim(new TimelineTable(timeline, query, colored).lines(), false)
        : new TimelineRecords(timeline, query.content()).report(format);
  }

  private static Content content(Given given) {
    Map<Setting, Content> modes =
        Map.of(LOAD, Content.LOAD, RANGES, Content.RANGES, SUMMARY, Content.NONE);
    List<Setting> chosen = modes.keySet().stream().filter(given::flag).toList();
    if (chosen.size() > 1) {
      throw new BadInputException("give only one of --load, --ranges and --summary");
    }
    return chosen.stream().findFirst().map(modes::get).orElse(Content.COVERAGE);
  }

  private static TimelineQuery.Axis axis(Given given) {
    int bins = given.count(BINS).orElse(DEFAULT_BINS);
    if (bins > TimelineQuery.Axis.MOST_BINS) {
      throw given.needs(BINS, "at most " + TimelineQuery.Axis.MOST_BINS);
    }
    Optional<Long> widthNs = timeNs(given, BIN_WIDTH);
    if (widthNs.isPresent() && given.count(BINS).isPresent()) {
      throw new BadInputException("give either --bins or --bin-width");
    }
    if (widthNs.orElse(1L) == 0) {
      throw given.needs(BIN_WIDTH, "at least 1ns");
    }
    return new TimelineQuery.Axis(
        bins,
        widthNs.orElse(0L),
        timeNs(given, START).orElse(0L),
        timeNs(given, END).orElse(Long.MAX_VALUE),
        timeNs(given, LAST).orElse(Long.MAX_VALUE),
        given.flag(ALIGN),
        given.flag(TRIM));
  }

  private static Optional<Long> timeNs(Given given, Setting setting) {
    return given
        .text(setting)
        .map(
            text ->
                TimeTexts.parseNs(text)
                    .orElseThrow(() -> given.needs(setting, "a time such as 250us, 1.5s or 5m")));
  }
}
