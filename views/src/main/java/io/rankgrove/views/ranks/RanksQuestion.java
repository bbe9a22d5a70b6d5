package io.rankgrove.views.ranks;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.OpenPaths;
import io.rankgrove.model.ranks.AcrossRanks;
import io.rankgrove.model.ranks.RankReport;
import io.rankgrove.model.ranks.Scaling;
import io.rankgrove.model.ranks.Statistic;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.option.EnumWords;
import io.rankgrove.views.option.Given;
import io.rankgrove.views.option.Setting;
import io.rankgrove.views.text.ReportFormat;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What {@code ranks} and its routes were asked. */
public final class RanksQuestion {
  private static final String SORT_KEYS =
      EnumWords.listed(Statistic.values()) + " or a percentile such as p95";
  private static final int MOST_PERCENTILES = 101;
  private static final int MOST_GRID_ROWS = 200;

  private static final Setting PATH =
      new Setting(
          "path",
          "PATH",
          "One path's value on every rank: 'main > solve', its last names, or its id.");
  private static final Setting HOT_PATH =
      new Setting("hot-path", "", "Follow the heaviest callee down from the heaviest root.");
  private static final Setting WHERE_NOW =
      new Setting(
          "where-now", "", "Group the ranks by the path that each has open, to find a hang.");
  private static final Setting SORT =
      new Setting(
          "sort",
          "KEY",
          "Largest first, by " + SORT_KEYS + " (default: saving, work before waiting).",
          EnumWords.all(Statistic.values()));
  private static final Setting ASCENDING = new Setting("ascending", "", "Smallest first.");
  private static final Setting PERCENTILES =
      new Setting("percentiles", "P,...", "The percentiles to give (default: 90,99).");
  private static final Setting SCALING =
      Setting.scaling("the ranks that ran it, each with its threads added up");
  private static final Setting NODE_COUNT =
      new Setting("node-count", "N", "Add up consecutive ranks in at most N groups.");
  private static final Setting WAITING =
      new Setting(
          "waiting",
          "REGEX",
          "Names with a match are waiting, not work (default: MPI and NCCL calls, barriers, all_reduce).");
  private static final Setting FIELDS =
      new Setting(
          "fields",
          "NAME,...",
          "In JSON and CSV, give only these fields of each row, such as id,imbalance.");
  private static final Setting GRID =
      new Setting("grid", "", "In JSON and CSV, give each row's value on every rank. Needs --top.");
  public static final Setting STALE_AFTER =
      new Setting(
          "stale-after",
          "SECONDS",
          "Flag unfinished ranks that are quiet for longer (default: 30).");

  public static final List<Setting> SETTINGS =
      List.of(
          Setting.METRIC,
          PATH,
          HOT_PATH,
          WHERE_NOW,
          SORT,
          ASCENDING,
          Setting.TOP,
          PERCENTILES,
          SCALING,
          NODE_COUNT,
          WAITING,
          STALE_AFTER,
          FIELDS,
          GRID,
          Setting.FORMAT);

  private final AcrossRanks view = new AcrossRanks();
  private final ReportFormat format;
  private final RanksLayout layout;
  private final Duration staleAfter;
  private final Optional<Integer> top;
  private final boolean whereNow;
  private final List<String> fields;

  /**
   * Reads {@link #SETTINGS} by their words.
   *
   * @throws BadInputException for whatever is wrong without regard to the data
   */
  public RanksQuestion(List<Map.Entry<String, String>> parameters) {
    Given given = new Given(SETTINGS, parameters);
    format = ReportFormat.of(given);
    Optional<Scaling> scaling = given.choice(SCALING, Scaling.values());
    scaling.ifPresent(view::scaling);
    given.text(Setting.METRIC).ifPresent(view::metric);
    given.text(PATH).ifPresent(view::path);
    given.count(Setting.TOP).ifPresent(view::top);
    given.count(NODE_COUNT).ifPresent(view::nodeCount);
    given.text(PERCENTILES).ifPresent(text -> view.percentiles(percentiles(given, text)));
    given.text(SORT).ifPresent(key -> sort(given, key));
    given.text(WAITING).ifPresent(regex -> view.waiting(Given.finding(WAITING, regex)));
    staleAfter =
        given
            .text(STALE_AFTER)
            .map(text -> given.number(STALE_AFTER, text, Double.POSITIVE_INFINITY))
            .map(seconds -> Duration.ofMillis(Math.round(1000 * seconds)))
            .orElse(Duration.ofSeconds(30));
    view.staleAfter(staleAfter);
    top = given.count(Setting.TOP);
    whereNow = given.flag(WHERE_NOW);
    if (whereNow) {
      given.refuseAllBut(WHERE_NOW, Setting.TOP, STALE_AFTER, Setting.FORMAT);
    }
    fields = given.text(FIELDS).map(text -> List.of(text.split("\\s*,\\s*", -1))).orElse(List.of());
    if (format == ReportFormat.TABLE && (given.flag(GRID) || !fields.isEmpty())) {
      throw new BadInputException("--fields and --grid go with --format json or csv");
    }
    if (given.flag(GRID)) {
      if (top.filter(rows -> rows <= MOST_GRID_ROWS).isEmpty()) {
        throw new BadInputException("--grid needs --top, of at most " + MOST_GRID_ROWS);
      }
      view.grid();
    }
    if (given.flag(HOT_PATH)) {
      view.hotPath();
    }
    if (given.flag(ASCENDING)) {
      view.ascending();
    }
    layout =
        new RanksLayout(
            scaling.orElse(null),
            given.count(NODE_COUNT).isPresent(),
            given.flag(HOT_PATH) || given.count(Setting.TOP).isPresent(),
            given.text(SORT).isPresent());
  }

  public Answer answer(JobData job) {
    if (whereNow) {
      return new WhereNowReport(OpenPaths.of(job, staleAfter), staleAfter).as(format, top);
    }
    RankReport report = view.report(job);
    if (format == ReportFormat.TABLE) {
      return Answer.table(new RanksTable(report, layout).lines(), false);
    }
    RanksRecords records = new RanksRecords(report, layout, fields);
    return Answer.forPrograms(
        format,
        records.estimateBytes(),
        report.warnings(),
        false,
        records::writeCsv,
        records::writeJson);
  }

  private void sort(Given given, String key) {
    if (key.matches("[pP][\\d.]+")) {
      view.sortByPercentile(given.number(SORT, key.substring(1), 100));
    } else {
      given.choice(SORT, Statistic.values(), "one of " + SORT_KEYS).ifPresent(view::sortBy);
    }
  }

  private static List<Double> percentiles(Given given, String text) {
    List<Double> percents =
        Arrays.stream(text.split(",", -1))
            .map(part -> given.number(PERCENTILES, part.strip().replaceFirst("^[pP]", ""), 100))
            .toList();
    if (percents.size() > MOST_PERCENTILES) {
      throw given.needs(PERCENTILES, "at most " + MOST_PERCENTILES + " numbers");
    }
    return percents;
  }
}
