package io.rankgrove.views.diff;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.diff.Diff;
import io.rankgrove.model.diff.Gate;
import io.rankgrove.model.diff.OverRanks;
import io.rankgrove.model.diff.PathChange;
import io.rankgrove.model.diff.RunProfile;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.option.Given;
import io.rankgrove.views.option.Setting;
import io.rankgrove.views.text.ReportFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@code diff} and its routes were asked. */
public final class DiffQuestion {
  private static final double DEFAULT_MIN_SHARE_PERCENT = 1;

  private static final Setting REDUCE =
      new Setting(
          "reduce",
          "mean|max|sum",
          "How a run's ranks become one number (default: mean). Take sum where different rank counts share the same work.");
  private static final Setting FAIL_ABOVE =
      new Setting(
          "fail-above", "PERCENT", "Fail if the total or a path grew by more, or a path is new.");
  private static final Setting MIN_SHARE =
      new Setting(
          "min-share",
          "PERCENT",
          "Ignore paths below this percentage of their run (default: list all, and fail from 1% up).");

  public static final List<Setting> SETTINGS =
      List.of(Setting.METRIC, REDUCE, FAIL_ABOVE, MIN_SHARE, Setting.TOP, Setting.FORMAT);

  private final ReportFormat format;
  private final OverRanks over;
  private final @Nullable String metric;
  private final @Nullable Gate gate;
  private final double listedFromPercent;
  private final int top;

  /**
   * Reads {@link #SETTINGS} by their words.
   *
   * @throws BadInputException for whatever is wrong without regard to the data
   */
  public DiffQuestion(List<Map.Entry<String, String>> parameters) {
    Given given = new Given(SETTINGS, parameters);
    format = ReportFormat.of(given);
    over = given.choice(REDUCE, OverRanks.values()).orElse(OverRanks.MEAN);
    metric = given.text(Setting.METRIC).orElse(null);
    Optional<Double> minShare = given.percent(MIN_SHARE, 100);
    listedFromPercent = minShare.orElse(0.0);
    gate =
        given
            .percent(FAIL_ABOVE, Double.POSITIVE_INFINITY)
            .map(limit -> new Gate(limit, minShare.orElse(DEFAULT_MIN_SHARE_PERCENT)))
            .orElse(null);
    top = given.count(Setting.TOP).orElse(format.defaultRows());
  }

  /** Compares the runs that the sources name, reading one at a time. Neither list is empty. */
  public Answer answer(
      List<String> baseNamed, List<String> newNamed, Function<String, JobData> open) {
    List<String> baseSources = without(baseNamed, newNamed);
    List<String> newSources = without(newNamed, baseNamed);
    List<RunProfile> runs = new ArrayList<>();
    for (String source : Stream.concat(baseSources.stream(), newSources.stream()).toList()) {
      runs.add(
          read(source, open.apply(source), runs.isEmpty() ? metric : runs.get(0).metricToMatch()));
    }
    Diff diff =
        Diff.of(runs.subList(0, baseSources.size()), runs.subList(baseSources.size(), runs.size()));
    GatedDiff comparison = new GatedDiff(diff, over, gate, rows(diff));
    if (format == ReportFormat.TABLE) {
      return Answer.table(new DiffTable(comparison).lines(), comparison.failed());
    }
    DiffRecords records = new DiffRecords(comparison);
    return Answer.forPrograms(
        format,
        records.estimateBytes(),
        diff.warnings(),
        comparison.failed(),
        records::writeCsv,
        records::writeJson);
  }

  /** A pattern may also match the run that it is compared with, which would hide a change. */
  private static List<String> without(List<String> side, List<String> other) {
    Set<String> others = Set.copyOf(other);
    return side.size() > other.size()
        ? side.stream().filter(run -> !others.contains(run)).toList()
        : side;
  }

  private RunProfile read(String source, JobData job, @Nullable String name) {
    try {
      return RunProfile.read(source, job, name, over);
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
