package io.rankgrove.views.ranks;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Message;
import io.rankgrove.model.internal.history.Coverage;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobStretch;
import io.rankgrove.model.internal.read.OpenPaths;
import io.rankgrove.model.ranks.AcrossRanks;
import io.rankgrove.model.ranks.RankReport;
import io.rankgrove.model.ranks.Scaling;
import io.rankgrove.model.ranks.Statistic;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.api.Question;
import io.rankgrove.views.api.SourceParameter;
import io.rankgrove.views.api.View;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.CommonOptions;
import io.rankgrove.views.option.EnumWords;
import io.rankgrove.views.option.Option;
import io.rankgrove.views.option.OptionValue;
import io.rankgrove.views.option.Stretches;
import io.rankgrove.views.source.Sources;
import io.rankgrove.views.text.ReportFormat;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** How each call path of one source is spread over its ranks. */
final class RanksQuestion implements Question {
  private static final String SORT_KEYS =
      EnumWords.listed(Statistic.values()) + " or a percentile such as p95";
  private static final int MOST_PERCENTILES = 101;
  private static final int MOST_GRID_ROWS = 200;

  private static final Option<Integer> THREAD =
      Option.integer("thread", 0, Integer.MAX_VALUE, "Look at this thread of each rank alone.");
  private static final Option<String> PATH =
      Option.text(
          "path",
          "PATH",
          "One path's value on every rank: 'main > solve', its last names, or its id.");
  private static final Option<Boolean> HOT_PATH =
      Option.flag("hot-path", "Follow the heaviest callee down from the heaviest root.");
  private static final Option<Boolean> WHERE_NOW =
      Option.flag("where-now", "Group the ranks by the path that each has open, to find a hang.");
  private static final Option<Consumer<AcrossRanks>> SORT =
      new Option<>(
          Option.Kind.TEXT,
          "sort",
          "KEY",
          "Largest first, by " + SORT_KEYS + " (default: saving, work before waiting).",
          EnumWords.all(Statistic.values()),
          RanksQuestion::sorting);
  private static final Option<Boolean> ASCENDING = Option.flag("ascending", "Smallest first.");
  private static final Option<List<Double>> PERCENTILES =
      Option.of(
          "percentiles",
          "P,...",
          "The percentiles to give (default: 90,99).",
          RanksQuestion::percentiles);
  private static final Option<Scaling> SCALING =
      CommonOptions.scaling("the ranks that ran it, each with its threads added up");
  private static final Option<Integer> NODE_COUNT =
      Option.count("node-count", "Add up consecutive ranks in at most N groups.");
  private static final Option<Predicate<String>> WAITING =
      Option.of(
          "waiting",
          "REGEX",
          "Names with a match are waiting, not work (default: calls of MPI, NCCL and gloo, barriers, all_reduce).",
          OptionValue::regex);
  private static final Option<Duration> STALE_AFTER =
      Option.of(
          "stale-after",
          "TIME",
          "Flag unfinished ranks that are quiet for longer (default: 30s).",
          OptionValue::duration);
  private static final Option<List<String>> FIELDS =
      Option.of(
          "fields",
          "NAME,...",
          "In JSON, CSV and Parquet, give only these fields of each row, such as id,imbalance.",
          OptionValue::items);
  private static final Option<Boolean> GRID =
      Option.flag(
          "grid",
          "Give each row's value on every rank, in CSV and Parquet as columns. Needs --top.");

  static final List<View.OptionGroup> OPTIONS =
      View.OptionGroup.ofReport(
          CommonOptions.METRIC,
          THREAD,
          PATH,
          HOT_PATH,
          WHERE_NOW,
          Stretches.LAST,
          Stretches.SINCE,
          Stretches.UNTIL,
          SORT,
          ASCENDING,
          CommonOptions.TOP,
          PERCENTILES,
          SCALING,
          NODE_COUNT,
          WAITING,
          STALE_AFTER,
          FIELDS,
          GRID,
          ReportFormat.OPTION);

  private final AcrossRanks view = new AcrossRanks();
  private final ReportFormat format;
  private final RanksLayout layout;
  private final Duration staleAfter;
  private final Optional<Integer> top;
  private final boolean whereNow;
  private final Optional<Stretch> stretch;
  private final List<String> fields;
  private final List<Message> unused;

  RanksQuestion(Arguments given) {
    format = ReportFormat.of(given);
    Optional<Scaling> scaling = given.get(SCALING);
    scaling.ifPresent(view::scaling);
    given.get(CommonOptions.METRIC).ifPresent(view::metric);
    given.get(THREAD).ifPresent(view::thread);
    given.get(PATH).ifPresent(view::path);
    given.get(CommonOptions.TOP).ifPresent(view::top);
    given.get(NODE_COUNT).ifPresent(view::nodeCount);
    given.get(PERCENTILES).ifPresent(view::percentiles);
    given.get(SORT).ifPresent(sorting -> sorting.accept(view));
    given.get(WAITING).ifPresent(view::waiting);
    staleAfter = given.get(STALE_AFTER).orElse(Duration.ofSeconds(30));
    view.staleAfter(staleAfter);
    top = given.get(CommonOptions.TOP);
    unused =
        given.has(HOT_PATH)
            ? given.unused("on the hot path, which is in the order of its calls", SORT, ASCENDING)
            : given.has(PATH) ? given.unused("on a single path", SORT, ASCENDING) : List.of();
    stretch = Stretches.parse(given);
    whereNow = given.has(WHERE_NOW);
    if (whereNow) {
      given.refuseAllBut(WHERE_NOW, CommonOptions.TOP, STALE_AFTER, ReportFormat.OPTION);
    }
    fields = given.get(FIELDS).orElse(List.of());
    if (format == ReportFormat.TABLE && (given.has(GRID) || !fields.isEmpty())) {
      throw new BadInputException(
          Message.of(
              "%s and %s go with %s, csv or parquet",
              FIELDS.mention(), GRID.mention(), Message.option(CommonOptions.FORMAT, "json")));
    }
    if (given.has(GRID)) {
      if (top.filter(rows -> rows <= MOST_GRID_ROWS).isEmpty()) {
        throw new BadInputException(
            Message.of(
                "%s needs %s, of at most %s",
                GRID.mention(), CommonOptions.TOP.mention(), MOST_GRID_ROWS));
      }
      view.grid();
    }
    if (given.has(HOT_PATH)) {
      view.hotPath();
    }
    if (given.has(ASCENDING)) {
      view.ascending();
    }
    layout =
        new RanksLayout(
            scaling.orElse(null),
            given.get(NODE_COUNT).isPresent(),
            given.has(HOT_PATH) || given.get(CommonOptions.TOP).isPresent(),
            given.get(SORT).isPresent(),
            given.get(THREAD),
            given.wording());
  }

  @Override
  public boolean isBinary() {
    return format.isBinary();
  }

  @Override
  public Answer answer(Function<SourceParameter, List<String>> named, Sources sources) {
    JobData job = sources.open(named.apply(SourceParameter.ONE).get(0));
    if (whereNow) {
      return new WhereNowReport(OpenPaths.of(job, staleAfter), staleAfter).as(format, top);
    }
    JobStretch part = stretch.map(time -> new JobStretch(job, time)).orElse(null);
    RankReport report = view.report(part == null ? job : part);
    Coverage covered = part == null ? null : part.coverage();
    if (format == ReportFormat.TABLE) {
      return ReportFormat.table(new RanksTable(report, layout, covered).lines());
    }
    RanksRecords records = new RanksRecords(report, layout, fields, covered);
    return format.forPrograms(
        records.estimateBytes(), report.warnings(), records::flat, records::writeJson);
  }

  @Override
  public List<Message> unusedOptions() {
    return unused;
  }

  private static Consumer<AcrossRanks> sorting(OptionValue key) {
    if (key.stripped().matches("[pP][\\d.]+")) {
      double percent = key.number(key.stripped().substring(1), 100);
      return view -> view.sortByPercentile(percent);
    }
    Statistic statistic = key.choice(Statistic.values(), SORT_KEYS);
    return view -> view.sortBy(statistic);
  }

  private static List<Double> percentiles(OptionValue value) {
    List<Double> percents =
        value.items().stream()
            .map(item -> value.number(item.replaceFirst("^[pP]", ""), 100))
            .toList();
    if (percents.size() > MOST_PERCENTILES) {
      throw value.needs("at most " + MOST_PERCENTILES + " numbers");
    }
    return percents;
  }
}
