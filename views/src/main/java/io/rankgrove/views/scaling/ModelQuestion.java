package io.rankgrove.views.scaling;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.Message;
import io.rankgrove.model.Wording;
import io.rankgrove.model.ranks.Scaling;
import io.rankgrove.model.scaling.internal.Analysis;
import io.rankgrove.model.scaling.internal.Estimator;
import io.rankgrove.model.scaling.internal.Experiment;
import io.rankgrove.model.scaling.internal.MetricSelection;
import io.rankgrove.model.scaling.internal.NumberTexts;
import io.rankgrove.model.scaling.internal.RunMeasurer;
import io.rankgrove.model.scaling.internal.ScalingRun;
import io.rankgrove.readers.internal.runs.ScalingInputs;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How each call path scales over some runs. */
final class ModelQuestion implements Question {
  private enum Format {
    TABLE,
    JSON,
    CSV,
    PARQUET,
    EXTRAP
  }

  private enum Sort {
    GROWTH,
    PREDICTION
  }

  static final SourceParameter SOURCES =
      new SourceParameter(
          "source",
          SourceParameter.Count.EXPERIMENT,
          "job:NAME, a run, a directory of runs named like app.p8.n20.r1, or Extra-P's text, JSON"
              + " or JSON Lines. A quoted pattern with * or ? stands for several.");

  private static final Option<Map<String, Double>> AT =
      Option.of(
              "at",
              "NAME=VALUE,...",
              "Predict here, as in p=4096, and rank by that (default: each parameter's largest value).",
              ModelQuestion::point)
          .repeatable();
  private static final Option<Sort> SORT =
      Option.choice("sort", Sort.values(), "The default is growth, but prediction with --at.");
  private static final Option<String> METRIC =
      Option.text(
              "metric",
              "COLUMN",
              "A metric or its laps; may be repeated (default: all, exclusive, but one in a table).")
          .repeatable();
  private static final Option<List<String>> PARAMETER =
      Option.of(
              "parameter",
              "NAME,...",
              "Model over these parameters or metadata; p is the rank count unless the runs have a p"
                  + " (default: those that vary).",
              OptionValue::items)
          .repeatable();
  private static final Option<Scaling> SCALING = CommonOptions.scaling("weak");
  private static final Option<Estimator> MEASURE =
      Option.choice(
          "measure",
          Estimator.values(),
          "Which number of a point's values to fit (default: mean).");
  private static final Option<Boolean> NEGATIVE_EXPONENTS =
      Option.flag("negative-exponents", "Also try terms that fall, such as 1/p.");
  private static final Option<Double> MIN_SHARE =
      Option.of(
          "min-share",
          "PERCENT",
          "Drop paths below this percentage of the first metric's total at every point, such as 1.",
          value -> value.percent(100));
  private static final Option<Format> FORMAT =
      Option.choice(
          CommonOptions.FORMAT,
          Format.values(),
          ReportFormat.OPTION.description() + " extrap is the measurements, for extrap --text.");

  static final List<View.OptionGroup> OPTIONS =
      View.OptionGroup.ofReport(
          AT,
          SORT,
          METRIC,
          PARAMETER,
          SCALING,
          MEASURE,
          NEGATIVE_EXPONENTS,
          MIN_SHARE,
          CommonOptions.TOP,
          FORMAT);

  private final Wording wording;
  private final Format format;
  private final Optional<Scaling> scaling;
  private final List<String> parameters;
  private final MetricSelection selection;
  private final Analysis analysis;
  private final int top;

  ModelQuestion(Arguments given) {
    wording = given.wording();
    format = given.get(FORMAT).orElse(Format.JSON);
    scaling = given.get(SCALING);
    parameters = given.items(PARAMETER);
    selection =
        new MetricSelection(given.all(METRIC), format == Format.TABLE, format == Format.EXTRAP);
    Map<String, Double> at = new LinkedHashMap<>();
    given.all(AT).forEach(at::putAll);
    analysis =
        new Analysis(
            given.get(MEASURE).orElse(Estimator.MEAN),
            given.has(NEGATIVE_EXPONENTS),
            given.get(MIN_SHARE).orElse(0.0),
            at,
            given.get(SORT).map(Sort.PREDICTION::equals).orElse(!at.isEmpty()));
    top =
        given
            .get(CommonOptions.TOP)
            .orElse(format == Format.TABLE ? ReportFormat.TABLE_ROWS : Integer.MAX_VALUE);
  }

  @Override
  public boolean isBinary() {
    return format == Format.PARQUET;
  }

  @Override
  public Answer answer(Function<SourceParameter, List<String>> named, Sources sources) {
    Map<Boolean, List<String>> byIsJob =
        named.apply(SOURCES).stream().collect(Collectors.partitioningBy(SourceNames::isJob));
    ScalingInputs files = sources.experiment(requireNonNull(byIsJob.get(false)));
    List<ScalingRun> runs = new ArrayList<>();
    requireNonNull(byIsJob.get(true))
        .forEach(job -> runs.add(new ScalingRun(job, () -> sources.open(job))));
    List<ScalingInputs.Found> inFiles = files.runs();
    inFiles.stream()
        .flatMap(found -> found.run().unusedOption().stream())
        .limit(1)
        .forEach(sources::warn);
    for (ScalingInputs.Found found : inFiles) {
      runs.add(
          new ScalingRun(
              sources.shown(found.name()),
              found.parameters(),
              found.run().metadata(),
              () -> found.run().profiles().merge().data()));
    }
    if (files.extrapFiles().isEmpty()) {
      Scaling rule = scaling.orElse(Scaling.WEAK);
      return report(
          new RunMeasurer(rule, selection, sources.limits()).measure(runs, parameters), rule);
    }
    if (!runs.isEmpty()) {
      files.refuseBesideExtrap(Message.text("runs such as " + runs.get(0).name()));
    }
    if (scaling.isPresent() || !parameters.isEmpty()) {
      files.refuseBesideExtrap(Message.anyOption(SCALING.name(), PARAMETER.name()));
    }
    files.refuseChoicesBesideExtrap();
    return report(files.values().experiment(selection), null);
  }

  private Answer report(Experiment experiment, @Nullable Scaling rule) {
    ModelListing listing = ModelListing.of(analysis, rule, analysis.of(experiment), top, wording);
    return switch (format) {
      case TABLE -> ReportFormat.table(new ModelTable(listing).lines());
      case JSON -> new ModelRecords(listing).json();
      case CSV -> new ModelRecords(listing).flat(ReportFormat.CSV);
      case PARQUET -> new ModelRecords(listing).flat(ReportFormat.PARQUET);
      case EXTRAP -> new ExtrapText(listing).report();
    };
  }

  private static Map<String, Double> point(OptionValue typed) {
    Map<String, Double> at = new LinkedHashMap<>();
    for (String item : typed.items()) {
      String[] sides = item.split("=", 2);
      double value = sides.length < 2 ? 0 : NumberTexts.parse(sides[1].strip()).orElse(0);
      if (value <= 0) {
        throw typed.needs("parameters with positive numbers, as in p=4096,n=100");
      }
      at.put(sides[0].strip(), value);
    }
    return at;
  }
}
