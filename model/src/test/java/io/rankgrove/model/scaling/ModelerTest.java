package io.rankgrove.model.scaling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ModelerTest {
  private static final List<String> NAMES = List.of("p", "n", "k", "m");
  private static final double[] DOUBLING = {2, 4, 8, 16, 32};

  private static List<Point> grid(double[]... axes) {
    List<Point> points = List.of(Point.of());
    for (double[] axis : axes) {
      List<Point> longer = new ArrayList<>();
      for (Point point : points) {
        for (double value : axis) {
          longer.add(new Point(Stream.concat(point.values().stream(), Stream.of(value)).toList()));
        }
      }
      points = longer;
    }
    return points;
  }

  private static Model fit(Modeler modeler, List<Point> points, ToDoubleFunction<Point> truth) {
    return modeler.fit(points, points.stream().mapToDouble(truth).toArray());
  }

  private static String formula(List<Point> points, ToDoubleFunction<Point> truth) {
    return formula(fit(new Modeler(), points, truth));
  }

  private static String formula(Model model) {
    return model.formula(
        NAMES,
        value -> new BigDecimal(value, new MathContext(6)).stripTrailingZeros().toPlainString());
  }

  @Test
  void shouldRecoverEveryCandidateFromExactValues() {
    Modeler modeler = Modeler.withNegativeExponents();
    List<Factor> factors = Candidates.factors(0, 2, true);

    assertThat(factors).hasSize(84).doesNotHaveDuplicates();
    for (Factor factor : factors) {
      Model model = fit(modeler, grid(DOUBLING), point -> 3 + 70 * factor.at(point.get(0)));

      assertThat(formula(model)).isEqualTo("3 + 70 * " + factor.formula("p"));
    }
  }

  @Test
  void shouldFindTheCubicAtLargeValues() {
    Model model =
        fit(
            new Modeler(),
            grid(new double[] {1e5, 2e5, 4e5, 8e5, 1.6e6}),
            point -> 50 + 1e-15 * Math.pow(point.get(0), 3));

    assertThat(formula(model)).isEqualTo("50 + 0.000000000000001 * p^3");
    assertThat(model.predict(Point.of(1e7))).isCloseTo(1_000_050, within(1e-3));
  }

  @Test
  void shouldScoreByPredictingEachPointFromTheOthers() {
    Model model =
        new Modeler().fit(grid(new double[] {0.1, 0.2, 0.3, 0.4}), new double[] {2, 4, 5, 7});
    Model naive = naiveScore(model, new double[] {0.1, 0.2, 0.3, 0.4}, new double[] {2, 4, 5, 7});

    assertThat(model.rss()).isCloseTo(naive.rss(), within(1e-12));
    assertThat(model.smapePercent()).isCloseTo(naive.smapePercent(), within(1e-10));
    assertThat(model.adjustedRSquared()).isCloseTo(1 - naive.rss() / 13 * 3 / 2, within(1e-12));
  }

  @Test
  void shouldGiveAConstantForEqualValuesAndForNegligibleGrowth() {
    assertThat(fit(new Modeler(), grid(DOUBLING), point -> 0.1))
        .isEqualTo(new Model(0.1, List.of(), 0, 0, 1));
    assertThat(formula(grid(DOUBLING), point -> 0)).isEqualTo("0");
    assertThat(formula(grid(DOUBLING), point -> 1e6 + point.get(0))).isEqualTo("1000010");
  }

  @Test
  void shouldNotGuessACurveThroughTwoPoints() {
    assertThat(formula(grid(new double[] {2, 4}), point -> point.get(0))).isEqualTo("3");
    assertThat(formula(grid(new double[] {2, 4, 8}), point -> point.get(0))).isEqualTo("1 * p");
  }

  @Test
  void shouldLeaveOutTermsThatAreUndefinedAtAPoint() {
    Model atZero =
        fit(Modeler.withNegativeExponents(), grid(new double[] {0, 1, 2, 3, 4}), p -> 5 - p.get(0));
    Model belowOne =
        fit(new Modeler(), grid(new double[] {0.5, 1, 2, 4, 8}), p -> 2 + Math.log(p.get(0)));

    assertThat(formula(atZero)).isEqualTo("5 - 1 * p");
    assertThat(formula(belowOne)).contains("p^").doesNotContain("log");
    assertThat(formula(grid(new double[] {-2, -1, 0, 1, 2}), p -> 1 + p.get(0) * p.get(0)))
        .isEqualTo("1 + 1 * p^2");
  }

  @Test
  void shouldTellSumsFromProducts() {
    List<Point> two = grid(DOUBLING, DOUBLING);

    assertThat(formula(two, x -> 1 + 2 * x.get(0) * x.get(1))).isEqualTo("1 + 2 * p * n");
    assertThat(formula(two, x -> 2 * x.get(0) + 3 * x.get(1) * x.get(1)))
        .isEqualTo("2 * p + 3 * n^2");
    assertThat(formula(two, x -> x.get(1) * (5 + x.get(0)))).isEqualTo("5 * n + 1 * p * n");
    assertThat(formula(two, x -> 7 + x.get(1))).isEqualTo("7 + 1 * n");
    assertThat(
            formula(
                grid(DOUBLING, DOUBLING, DOUBLING), x -> 1 + x.get(0) * x.get(2) + 4 * x.get(1)))
        .isEqualTo("1 + 1 * p * k + 4 * n");
  }

  @Test
  void shouldTakeFourParametersAsOneSumOrOneProduct() {
    double[] three = {2, 4, 8};

    assertThat(
            formula(
                grid(three, three, three, three),
                x -> 1 + x.get(0) + x.get(1) + x.get(2) + x.get(3)))
        .isEqualTo("1 + 1 * p + 1 * n + 1 * k + 1 * m");
  }

  @Test
  void shouldPreferTheSumWhereACrossCannotTell() {
    List<Point> cross = new ArrayList<>(grid(DOUBLING, new double[] {2}));
    cross.addAll(grid(new double[] {2}, new double[] {4, 8, 16, 32}));

    assertThat(
            formula(cross, x -> 1 + 3 * x.get(0) + 50 * x.get(1) * x.get(1) + x.get(0) % 3 / 100))
        .matches("[\\d.]+ \\+ [\\d.]+ \\* p \\+ [\\d.]+ \\* n\\^2");
  }

  /** Scores a model's one term with a textbook regression for each point left out. */
  private static Model naiveScore(Model model, double[] xs, double[] ys) {
    Factor factor = model.terms().get(0).factors().get(0);
    double rss = 0;
    double smape = 0;
    for (int out = 0; out < xs.length; out++) {
      double n = xs.length - 1;
      double[] sums = new double[4];
      for (int i = 0; i < xs.length; i++) {
        double x = i == out ? 0 : factor.at(xs[i]);
        sums[0] += x;
        sums[1] += i == out ? 0 : ys[i];
        sums[2] += x * x;
        sums[3] += x * ys[i];
      }
      double slope = (n * sums[3] - sums[0] * sums[1]) / (n * sums[2] - sums[0] * sums[0]);
      double predicted = (sums[1] - slope * sums[0]) / n + slope * factor.at(xs[out]);
      rss += Math.pow(predicted - ys[out], 2);
      smape += 200 * Math.abs(predicted - ys[out]) / (predicted + ys[out]) / xs.length;
    }
    return new Model(model.constant(), model.terms(), smape, rss, Double.NaN);
  }
}
