package io.rankgrove.model.scaling;

import java.util.Arrays;
import java.util.List;

/** How far predictions are from the values. */
record Score(double smapePercent, double rss) {
  /** The share of a value below which Extra-P disregards a term or a constant. */
  static final double NEGLIGIBLE = 0.0005;

  /** Fits that are equal but for rounding tie, so that the simpler wins on every machine. */
  private static final double TIE = 1e-10;

  /** A constant that is this small beside the largest value is a zero with rounding errors. */
  private static final double RESIDUE = 1e-14;

  static Score of(double[] predicted, double[] values) {
    double relative = 0;
    double squares = 0;
    for (int i = 0; i < values.length; i++) {
      double error = predicted[i] - values[i];
      squares += error * error;
      if (error != 0) {
        relative += 2 * Math.abs(error) / (Math.abs(predicted[i]) + Math.abs(values[i]));
      }
    }
    return new Score(100 * relative / values.length, squares);
  }

  /** The mean of the values as their model. */
  static Model constant(double[] values) {
    // Summing the distances from one value gives equal values exactly their own mean.
    double distances = 0;
    for (double value : values) {
      distances += value - values[0];
    }
    double[] mean = new double[values.length];
    Arrays.fill(mean, values[0] + distances / values.length);
    Score score = of(mean, values);
    return new Model(mean[0], List.of(), score.smapePercent, score.rss, 1);
  }

  boolean beats(Model best) {
    return Double.isFinite(rss) && smapePercent < best.smapePercent() * (1 - TIE);
  }

  /** The model that has this score on these values. */
  Model model(double constant, List<Term> terms, double[] values) {
    int freedom = values.length - 1;
    for (Term term : terms) {
      freedom -= term.factors().size();
    }
    double unexplained = rss / constant(values).rss();
    return new Model(
        Math.abs(constant) < RESIDUE * LeastSquares.largest(values) ? 0 : constant,
        terms,
        smapePercent,
        rss,
        freedom > 0 ? 1 - unexplained * (values.length - 1) / freedom : Double.NaN);
  }
}
