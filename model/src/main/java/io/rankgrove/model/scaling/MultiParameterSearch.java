package io.rankgrove.model.scaling;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Finds a factor for each parameter on its own, and then the best way to combine them. */
final class MultiParameterSearch implements Search {
  private final List<Point> points;
  private final List<Axis> axes = new ArrayList<>();
  private final Map<Factor, double[]> factorValues = new HashMap<>();

  private record Axis(ParameterLines lines, Search search) {}

  MultiParameterSearch(List<Point> points, boolean negativeExponents) {
    this.points = points;
    for (int parameter = 0; parameter < points.get(0).values().size(); parameter++) {
      ParameterLines lines = new ParameterLines(points, parameter);
      axes.add(
          new Axis(lines, new SingleParameterSearch(parameter, lines.xs(), negativeExponents)));
    }
  }

  @Override
  public Model best(double[] values) {
    List<Model> varying =
        axes.stream()
            .map(axis -> axis.search.best(axis.lines.average(values)))
            .filter(model -> !model.terms().isEmpty())
            .toList();
    List<Factor> factors = varying.stream().map(m -> m.terms().get(0).factors().get(0)).toList();
    // A point off the lines may lie where a factor is undefined.
    if (factors.isEmpty() || !LeastSquares.isUsable(column(factors))) {
      return Score.constant(values);
    }
    if (factors.size() == 1) {
      Model line = varying.get(0);
      Model kept =
          Score.of(points.stream().mapToDouble(line::predict).toArray(), values)
              .model(line.constant(), line.terms(), values);
      Fit refit = new Fit(List.of(factors), values);
      return refit.score.beats(kept) ? refit.model() : kept;
    }
    List<List<List<Factor>>> forms = Candidates.forms(factors);
    Model best = new Fit(forms.get(0), values).model();
    for (List<List<Factor>> form : forms.subList(1, forms.size())) {
      Fit fit = new Fit(form, values);
      if (fit.score.beats(best) && fit.solver.everyTermMatters(fit.coefficients, values)) {
        best = fit.model();
      }
    }
    return best;
  }

  private double[] column(List<Factor> product) {
    double[] column = new double[points.size()];
    Arrays.fill(column, 1);
    for (Factor factor : product) {
      double[] own =
          factorValues.computeIfAbsent(
              factor, f -> points.stream().mapToDouble(p -> f.at(p.get(f.parameter()))).toArray());
      Arrays.setAll(column, point -> column[point] * own[point]);
    }
    return column;
  }

  /** One sum of products, fitted to and scored on all points. */
  private final class Fit {
    private final List<List<Factor>> products;
    private final double[] values;
    final LeastSquares solver;
    final double[] coefficients;
    final Score score;

    Fit(List<List<Factor>> products, double[] values) {
      this.products = products;
      this.values = values;
      solver =
          new LeastSquares(
              products.stream().map(MultiParameterSearch.this::column).toArray(double[][]::new));
      coefficients = solver.solve(values);
      double[] predicted = new double[values.length];
      for (int point = 0; point < values.length; point++) {
        predicted[point] = solver.predict(coefficients, point);
      }
      score = Score.of(predicted, values);
    }

    Model model() {
      List<Term> terms =
          IntStream.range(0, products.size())
              .mapToObj(i -> new Term(coefficients[i + 1], products.get(i)))
              .toList();
      return score.model(coefficients[0], terms, values);
    }
  }
}
