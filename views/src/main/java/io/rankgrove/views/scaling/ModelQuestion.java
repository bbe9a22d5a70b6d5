package io.rankgrove.views.scaling;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limits;
import io.rankgrove.model.ranks.Scaling;
import io.rankgrove.model.scaling.internal.Analysis;
import io.rankgrove.model.scaling.internal.Estimator;
import io.rankgrove.model.scaling.internal.Experiment;
import io.rankgrove.model.scaling.internal.MetricSelection;
import io.rankgrove.model.scaling.internal.NumberTexts;
import io.rankgrove.model.scaling.internal.RunMeasurer;
import io.rankgrove.model.scaling.internal.ScalingRun;
import io.rankgrove.readers.ScalingInputs;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.option.Given;
import io.rankgrove.views.option.Setting;
import io.rankgrove.views.text.ReportFormat;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What {@code model} and its routes were asked. */
public final class ModelQuestion {
  private static final Setting AT =
      new Setting(
          "at",
          "NAME=VALUE,...",
          "Predict here, as in p=4096, and rank by that (default: each parameter's largest value).");
  private static final Setting SORT =
      new Setting("sort", "growth|prediction", "The default is growth, but prediction with --at.");
  private static final Setting METRIC =
      new Setting(
          "metric",
          "COLUMN",
          "A metric or its laps; may be repeated (default: all, exclusive, but one in a table).");
  private static final Setting PARAMETER =
      new Setting(
          "parameter",
          "NAME,...",
          "Model over these parameters or metadata; p is the rank count unless the runs have a p"
              + " (default: those that vary).");
  private static final Setting SCALING = Setting.scaling("weak");
  private static final Setting MEASURE =
      new Setting(
          "measure",
          "mean|median|min|max",
          "Which number of a point's values to fit (default: mean).");
  private static final Setting NEGATIVE_EXPONENTS =
      new Setting("negative-exponents", "", "Also try terms that fall, such as 1/p.");
  private static final Setting MIN_SHARE =
      new Setting(
          "min-share",
          "PERCENT",
          "Drop paths below this percentage of the first metric's total at every point, such as 1.");
  private static final Setting FORMAT =
      new Setting(
          Setting.FORMAT.word(),
          "table|json|csv|extrap",
          Setting.FORMAT.description() + " extrap is the measurements, for extrap --text.");

  public static final List<Setting> SETTINGS =
      List.of(
          AT,
          SORT,
          METRIC,
          PARAMETER,
          SCALING,
          MEASURE,
          NEGATIVE_EXPONENTS,
          MIN_SHARE,
          Setting.TOP,
          FORMAT);

  private enum Format {
    TABLE,
    JSON,
    CSV,
    EXTRAP
  }

  private enum Sort {
    GROWTH,
    PREDICTION
  }

  private final Format format;
  private final Optional<Scaling> scaling;
  private final List<String> parameters;
  private final MetricSelection selection;
  private final Analysis analysis;
  private final int top;

  /**
   * Reads {@link #SETTINGS} by their words.
   *
   * @throws BadInputException for whatever is wrong without regard to the data
   */
  public ModelQuestion(List<Map.Entry<String, String>> settings) {
    Given given = new Given(SETTINGS, settings);
    format = given.choice(FORMAT, Format.values()).orElse(Format.JSON);
    scaling = given.choice(SCALING, Scaling.values());
    parameters = given.items(PARAMETER).stream().distinct().toList();
    selection =
        new MetricSelection(given.all(METRIC), format == Format.TABLE, format == Format.EXTRAP);
    Map<String, Double> at = at(given);
    analysis =
        new Analysis(
            given.choice(MEASURE, Estimator.values()).orElse(Estimator.MEAN),
            given.flag(NEGATIVE_EXPONENTS),
            given.percent(MIN_SHARE, 100).orElse(0.0),
            at,
            given.choice(SORT, Sort.values()).map(Sort.PREDICTION::equals).orElse(!at.isEmpty()));
    top =
        given
            .count(Setting.TOP)
            .orElse(format == Format.TABLE ? ReportFormat.TABLE_ROWS : Integer.MAX_VALUE);
  }

  /**
   * Models some jobs together with what some files hold. There is at least one of either.
   *
   * @param shown turns the path of a run into what the user knows it as
   */
  public Answer answer(
      List<ScalingRun> jobs, ScalingInputs files, UnaryOperator<String> shown, Limits limits) {
    List<ScalingRun> runs = new ArrayList<>(jobs);
    for (ScalingInputs.Found found : files.runs()) {
      runs.add(
          new ScalingRun(
              shown.apply(found.name()),
              found.parameters(),
              found.run().metadata(),
              () -> found.run().profiles().merge().data()));
    }
    if (files.extrapFiles().isEmpty()) {
      Scaling rule = scaling.orElse(Scaling.WEAK);
      return report(new RunMeasurer(rule, selection, limits).measure(runs, parameters), rule);
    }
    if (!runs.isEmpty()) {
      refuseBesideExtrap(files, "runs such as " + runs.get(0).name());
    }
    if (scaling.isPresent() || !parameters.isEmpty()) {
      refuseBesideExtrap(files, "--scaling or --parameter");
    }
    return report(files.values().experiment(selection), null);
  }

  /** Refuses something that only runs go with, if there is one of Extra-P's files. */
  public static void refuseBesideExtrap(ScalingInputs files, String what) {
    if (!files.extrapFiles().isEmpty()) {
      throw new BadInputException(
          files.extrapFiles().get(0)
              + " has its own points and values, so it does not go with "
              + what);
    }
  }

  private Answer report(Experiment experiment, @Nullable Scaling rule) {
    ModelListing listing = ModelListing.of(analysis, rule, analysis.of(experiment), top);
    return switch (format) {
      case TABLE -> Answer.table(new ModelTable(listing).lines(), false);
      case JSON -> new ModelRecords(listing).json();
      case CSV -> new ModelRecords(listing).csv();
      case EXTRAP -> new ExtrapText(listing).report();
    };
  }

  private static Map<String, Double> at(Given given) {
    Map<String, Double> at = new LinkedHashMap<>();
    for (String item : given.items(AT)) {
      String[] sides = item.split("=", 2);
      double value = sides.length < 2 ? 0 : NumberTexts.parse(sides[1].strip()).orElse(0);
      if (value <= 0) {
        throw given.needs(AT, "parameters with positive numbers, as in p=4096,n=100");
      }
      at.put(sides[0].strip(), value);
    }
    return at;
  }
}
