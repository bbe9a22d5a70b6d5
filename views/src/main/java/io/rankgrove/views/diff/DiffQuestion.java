package io.rankgrove.views.diff;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.diff.Diff;
import io.rankgrove.model.diff.Gate;
import io.rankgrove.model.diff.OverRanks;
import io.rankgrove.model.diff.PathChange;
import io.rankgrove.model.diff.RunProfile;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobStretch;
import io.rankgrove.model.scaling.internal.ScalingRun;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.api.Question;
import io.rankgrove.views.api.SourceParameter;
import io.rankgrove.views.api.View;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.CommonOptions;
import io.rankgrove.views.option.Option;
import io.rankgrove.views.source.Sources;
import io.rankgrove.views.text.ReportFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What changed from some runs to others. */
final class DiffQuestion implements Question {
  private static final double DEFAULT_MIN_SHARE_PERCENT = 1;

  static final SourceParameter BASE =
      new SourceParameter(
          "base",
          SourceParameter.Count.PATTERN,
          SourceParameter.ONE.description()
              + " A quoted pattern with * or ?, or PATH#KEY=VALUE, stands for several runs.");
  static final SourceParameter NEW =
      new SourceParameter(
          "new", SourceParameter.Count.PATTERN, "What to compare with it, named in the same way.");

  private static final Option<Double> FAIL_ABOVE =
      Option.of(
          "fail-above",
          "PERCENT",
          "Fail if the total or a path grew by more, or a path is new.",
          value -> value.percent(Double.POSITIVE_INFINITY));
  private static final Option<Double> MIN_SHARE =
      Option.of(
          "min-share",
          "PERCENT",
          "Ignore paths below this percentage of their run (default: list all, and fail from 1% up).",
          value -> value.percent(100));

  static final List<View.OptionGroup> OPTIONS =
      List.of(
          new View.OptionGroup(
              "The report",
              List.of(
                  CommonOptions.METRIC,
                  CommonOptions.REDUCE,
                  FAIL_ABOVE,
                  MIN_SHARE,
                  CommonOptions.TOP,
                  ReportFormat.OPTION)),
          DiffStretches.OPTIONS);

  private final ReportFormat format;
  private final OverRanks over;
  private final @Nullable String metric;
  private final @Nullable Gate gate;
  private final double listedFromPercent;
  private final int top;
  private final Optional<DiffStretches> stretches;

  DiffQuestion(Arguments given) {
    format = ReportFormat.of(given);
    stretches = DiffStretches.parse(given);
    over = given.get(CommonOptions.REDUCE).orElse(OverRanks.MEAN);
    metric = given.get(CommonOptions.METRIC).orElse(null);
    Optional<Double> minShare = given.get(MIN_SHARE);
    listedFromPercent = minShare.orElse(0.0);
    gate =
        given
            .get(FAIL_ABOVE)
            .map(limit -> new Gate(limit, minShare.orElse(DEFAULT_MIN_SHARE_PERCENT)))
            .orElse(null);
    top = given.get(CommonOptions.TOP).orElse(format.defaultRows());
  }

  @Override
  public boolean isGate() {
    return gate != null;
  }

  /** Reads one run at a time. */
  @Override
  public boolean isBinary() {
    return format.isBinary();
  }

  @Override
  public Answer answer(Function<SourceParameter, List<String>> named, Sources sources) {
    List<ScalingRun> namedAsBase = runsOf(named.apply(BASE), sources);
    List<ScalingRun> namedAsNew = runsOf(named.apply(NEW), sources);
    List<ScalingRun> baseSources = without(namedAsBase, namedAsNew);
    List<ScalingRun> newSources = without(namedAsNew, namedAsBase);
    List<ComparedRun> runs = new ArrayList<>();
    CompleteRuns complete = new CompleteRuns(FAIL_ABOVE.mention());
    for (ScalingRun source : Stream.concat(baseSources.stream(), newSources.stream()).toList()) {
      boolean isBase = runs.size() < baseSources.size();
      JobData data = source.data().get();
      runs.add(
          read(
              sources.shown(source.name()),
              data,
              stretches.map(isBase ? DiffStretches::ofBase : DiffStretches::ofNew),
              runs.isEmpty() ? metric : runs.get(0).profile().metricToMatch(),
              complete));
    }
    // Time passes alike in two stretches of one run, so their lengths say nothing of its speed.
    if (runs.size() == 2 && runs.get(0).isOfSameRunAs(runs.get(1))) {
      runs.set(0, runs.get(0).scaledTo(runs.get(1)));
    }
    List<RunProfile> profiles = runs.stream().map(ComparedRun::profile).toList();
    Diff diff =
        Diff.of(
            profiles.subList(0, baseSources.size()),
            profiles.subList(baseSources.size(), runs.size()));
    GatedDiff comparison = new GatedDiff(diff, runs, over, gate, rows(diff));
    if (format == ReportFormat.TABLE) {
      return ReportFormat.table(new DiffTable(comparison).lines())
          .withFailedGate(comparison.failed());
    }
    DiffRecords records = new DiffRecords(comparison);
    return format
        .forPrograms(records.estimateBytes(), diff.warnings(), records::rows, records::writeJson)
        .withFailedGate(comparison.failed());
  }

  private static List<ScalingRun> runsOf(List<String> side, Sources sources) {
    List<String> selectors = side.stream().filter(sources::isSelector).toList();
    List<ScalingRun> runs =
        new ArrayList<>(selectors.isEmpty() ? List.of() : sources.selected(selectors));
    side.stream()
        .filter(source -> !sources.isSelector(source))
        .forEach(source -> runs.add(new ScalingRun(source, () -> sources.open(source))));
    return runs;
  }

  /** A pattern may also match the run that it is compared with, which would hide a change. */
  private static List<ScalingRun> without(List<ScalingRun> side, List<ScalingRun> other) {
    Set<String> others = other.stream().map(ScalingRun::name).collect(Collectors.toSet());
    return side.size() > other.size()
        ? side.stream().filter(run -> !others.contains(run.name())).toList()
        : side;
  }

  private ComparedRun read(
      String source,
      JobData job,
      Optional<Stretch> stretch,
      @Nullable String name,
      CompleteRuns complete) {
    JobStretch part = stretch.map(time -> new JobStretch(job, time)).orElse(null);
    JobData data = part == null ? job : part;
    try {
      RunProfile profile =
          RunProfile.read(source, gate == null ? data : complete.checking(data), name, over);
      return new ComparedRun(profile, part == null ? null : part.coverage(), 1);
    } catch (BadInputException e) {
      throw e.after("in " + source + ", ");
    }
  }

  /** Paths that fail the gate are listed even if larger changes fill the top. */
  private List<PathChange> rows(Diff diff) {
    List<PathChange> rows = new ArrayList<>();
    int failing = 0;
    for (PathChange path : diff.changes()) {
      boolean fails = gate != null && gate.failsOn(path);
      if (fails ? failing++ < top : rows.size() < top && path.sharePercent() >= listedFromPercent) {
        rows.add(path);
      }
    }
    return rows;
  }
}
