package io.rankgrove.model.scaling.internal;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Message;
import io.rankgrove.model.internal.base.Interruption;
import io.rankgrove.model.scaling.Model;
import io.rankgrove.model.scaling.Modeler;
import io.rankgrove.model.scaling.ParameterLines;
import io.rankgrove.model.scaling.Point;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Models every series of an experiment and ranks them.
 *
 * @param minSharePercent paths that stay below this share of the first metric are dropped
 * @param at where to predict; a parameter without an entry has its largest measured value
 * @param byPrediction whether to rank by the predicted value, and not by growth
 */
public record Analysis(
    Estimator estimator,
    boolean negativeExponents,
    double minSharePercent,
    Map<String, Double> at,
    boolean byPrediction) {

  private static final int ENOUGH_POINTS = 5;
  private static final double POOR_SMAPE_PERCENT = 10;
  private static final double POOR_R_SQUARED = 0.8;
  private static final double NEGLIGIBLE_PERCENT = 1;

  /**
   * Fits and ranks.
   *
   * @throws BadInputException if the prediction is for a parameter that there is not
   */
  public Findings of(Experiment experiment) {
    Point target = target(experiment);
    BitSet small =
        minSharePercent == 0 ? new BitSet() : smallPaths(experiment.series(), minSharePercent);
    Modeler modeler = negativeExponents ? Modeler.withNegativeExponents() : new Modeler();
    int[] varying =
        IntStream.range(0, experiment.parameters().size())
            .filter(parameter -> experiment.valuesOf(parameter).size() > 1)
            .toArray();
    Map<Series.Subject, List<Series>> byMetric =
        experiment.series().stream()
            .filter(series -> !small.get(series.path()))
            .collect(
                Collectors.groupingBy(Series::metric, LinkedHashMap::new, Collectors.toList()));
    List<Finding> ranked = new ArrayList<>();
    for (List<Series> group : byMetric.values()) {
      List<Model> models = group.stream().map(series -> fit(modeler, series)).toList();
      double total = models.stream().mapToDouble(model -> Math.max(0, model.predict(target))).sum();
      List<Finding> findings = new ArrayList<>();
      for (int i = 0; i < group.size(); i++) {
        Series series = group.get(i);
        Model model = models.get(i);
        double predicted = model.predict(target);
        double share = series.metric().addsUp() ? 100 * Math.max(0, predicted) / total : Double.NaN;
        Set<Finding.Caveat> caveats = caveats(experiment, varying, series, model, predicted);
        findings.add(new Finding(series, model, Growth.of(model), predicted, share, caveats));
      }
      findings.sort(order(smallPaths(group, NEGLIGIBLE_PERCENT)));
      ranked.addAll(findings);
    }
    return new Findings(
        experiment, target, ranked, small.cardinality(), warnings(experiment, ranked));
  }

  /**
   * The paths whose first metric is below a share at every point. Shares are of the sum over paths,
   * or of the largest value if the metric does not add up.
   */
  private BitSet smallPaths(List<Series> all, double percent) {
    Series.Subject metric = all.get(0).metric();
    List<Series> deciding = all.stream().filter(series -> series.metric().equals(metric)).toList();
    Combine combine = metric.addsUp() ? Combine.SUM : Combine.MAX;
    Map<Point, Double> totals = new HashMap<>();
    deciding.stream()
        .flatMap(series -> series.measurements().stream())
        .forEach(m -> totals.merge(m.point(), Math.abs(estimator.of(m)), combine::apply));
    BitSet small = new BitSet();
    all.forEach(series -> small.set(series.path()));
    for (Series series : deciding) {
      for (Measurement m : series.measurements()) {
        double size = Math.abs(estimator.of(m));
        if (size > 0 && 100 * size >= percent * totals.getOrDefault(m.point(), 0.0)) {
          small.clear(series.path());
        }
      }
    }
    return small;
  }

  private Model fit(Modeler modeler, Series series) {
    Interruption.check();
    return modeler.fit(
        series.points(), series.measurements().stream().mapToDouble(estimator::of).toArray());
  }

  private Point target(Experiment experiment) {
    List<String> parameters = experiment.parameters();
    for (String name : at.keySet()) {
      if (!parameters.contains(name)) {
        throw new BadInputException(
            Message.of(
                "%s names '%s', but the models are over %s%s",
                Message.option("at"),
                name,
                String.join(", ", parameters),
                howToChoose(experiment)));
      }
    }
    return Point.of(
        IntStream.range(0, parameters.size())
            .mapToDouble(
                i -> at.getOrDefault(parameters.get(i), Collections.max(experiment.valuesOf(i))))
            .toArray());
  }

  /**
   * Noise fits any formula, so a poor fit of a negligible path comes last. So does NaN, negated.
   */
  private Comparator<Finding> order(BitSet negligible) {
    Comparator<Finding> byValue = Comparator.comparingDouble(finding -> -finding.predicted());
    return Comparator.comparing(
            (Finding finding) ->
                negligible.get(finding.series().path())
                    && finding.caveats().contains(Finding.Caveat.POOR_FIT))
        .thenComparing(
            byPrediction
                ? byValue
                : Comparator.comparing(Finding::growth, Growth.ORDER.reversed())
                    .thenComparing(byValue));
  }

  private static Set<Finding.Caveat> caveats(
      Experiment experiment, int[] varying, Series series, Model model, double predicted) {
    Set<Finding.Caveat> caveats = EnumSet.noneOf(Finding.Caveat.class);
    List<Measurement> measured = series.measurements();
    if (!(model.smapePercent() <= POOR_SMAPE_PERCENT)
        || model.adjustedRSquared() < POOR_R_SQUARED) {
      caveats.add(Finding.Caveat.POOR_FIT);
    }
    for (int parameter : varying) {
      if (measured.stream().map(m -> m.point().get(parameter)).distinct().count() < ENOUGH_POINTS) {
        caveats.add(Finding.Caveat.FEW_POINTS);
      }
    }
    if (measured.size() < experiment.points().size()) {
      caveats.add(Finding.Caveat.MISSING_POINTS);
    }
    if (predicted < 0 && measured.stream().allMatch(m -> m.min() >= 0)) {
      caveats.add(Finding.Caveat.BELOW_ZERO);
    }
    return caveats;
  }

  private List<Message> warnings(Experiment experiment, List<Finding> findings) {
    List<Message> warnings = new ArrayList<>(experiment.warnings());
    for (int i = 0; i < experiment.parameters().size(); i++) {
      String name = experiment.parameters().get(i);
      int count = experiment.valuesOf(i).size();
      if (count > 1 && new ParameterLines(experiment.points(), i).xs().length == 1) {
        warnings.add(
            Message.text(
                name
                    + " changes only along with another parameter, so no model can have it; vary it alone"
                    + howToChoose(experiment)));
      } else if (count > 1 && count < ENOUGH_POINTS) {
        warnings.add(
            Message.text(
                "%s has only %d values; it takes 3 to enter a model, and %d to trust that"
                    .formatted(name, count, ENOUGH_POINTS)));
      }
    }
    List<Series> gaps =
        findings.stream()
            .filter(finding -> finding.caveats().contains(Finding.Caveat.MISSING_POINTS))
            .map(Finding::series)
            .toList();
    if (!gaps.isEmpty()) {
      long more = gaps.stream().mapToInt(Series::path).distinct().count() - 1;
      warnings.add(
          Message.text(
              "%s is missing at %s, and is modelled from the points that have it%s"
                  .formatted(
                      String.join(" > ", experiment.path(gaps.get(0))),
                      experiment.describe(experiment.missingPoints(gaps.get(0)).get(0)),
                      more == 0 ? "" : "; likewise " + more + " more")));
    }
    if (!negativeExponents && findings.stream().anyMatch(Analysis::fallsBadly)) {
      warnings.add(
          Message.of(
              "some values fall in a way that no term fits; try %s",
              Message.option("negative-exponents")));
    }
    return warnings;
  }

  /** Extra-P's files have no runs, and leave no choice. */
  private static Message howToChoose(Experiment experiment) {
    return experiment.runs().isEmpty()
        ? Message.text("")
        : Message.of("; %s chooses what to model over", Message.option("parameter"));
  }

  private static boolean fallsBadly(Finding finding) {
    return finding.growth().direction() < 0 && finding.model().smapePercent() > POOR_SMAPE_PERCENT;
  }
}
