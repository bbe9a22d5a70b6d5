package io.rankgrove.model.scaling;

import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Predicts each point from a fit of a constant and one term to all the others. Immutable. */
final class LeaveOneOut {
  /**
   * Up to this leverage, the fit without a point follows accurately from the fit to all. Leverages
   * add up to 2, so few points are past it, and time and memory stay linear in the points.
   */
  private static final double MOST_LEVERAGE = 0.9;

  final LeastSquares all;
  private final double[] leverages;
  private final @Nullable LeastSquares[] refits;

  private LeaveOneOut(double[] column) {
    all = new LeastSquares(column);
    leverages = new double[column.length];
    refits = new LeastSquares[column.length];
    for (int point = 0; point < column.length; point++) {
      leverages[point] = all.influence(0, point) + all.influence(1, point) * column[point];
      if (leverages[point] > MOST_LEVERAGE) {
        refits[point] = new LeastSquares(without(column, point));
      }
    }
  }

  /** Nothing if the term is undefined at a point, or takes too few values to be validated. */
  static Optional<LeaveOneOut> of(double[] column) {
    return LeastSquares.isUsable(column) && Arrays.stream(column).distinct().count() > 2
        ? Optional.of(new LeaveOneOut(column))
        : Optional.empty();
  }

  /**
   * Scores the predictions.
   *
   * @param fit what {@link #all} makes of the values
   * @param negligible for each point, the size below which a constant fitted without it is dropped
   */
  Score score(double[] values, double[] fit, double[] negligible) {
    double[] predicted = new double[values.length];
    double[] others = new double[2];
    for (int point = 0; point < values.length; point++) {
      LeastSquares refit = refits[point];
      if (refit == null) {
        double pull = (values[point] - all.predict(fit, point)) / (1 - leverages[point]);
        others[0] = fit[0] - pull * all.influence(0, point);
        others[1] = fit[1] - pull * all.influence(1, point);
      } else {
        others = refit.solve(without(values, point));
      }
      if (Math.abs(others[0]) < negligible[point]) {
        others[0] = 0;
      }
      predicted[point] = all.predict(others, point);
    }
    return Score.of(predicted, values);
  }

  /** Extra-P measures the constant against the smallest of the values that were fitted. */
  static double[] negligibleConstants(double[] values) {
    double[] sorted = values.clone();
    Arrays.sort(sorted);
    double[] sizes = new double[values.length];
    for (int point = 0; point < values.length; point++) {
      double smallest = values[point] == sorted[0] ? sorted[1] : sorted[0];
      sizes[point] = Score.NEGLIGIBLE * (smallest == 0 ? 1 : Math.abs(smallest));
    }
    return sizes;
  }

  private static double[] without(double[] numbers, int position) {
    double[] rest = Arrays.copyOf(numbers, numbers.length - 1);
    System.arraycopy(numbers, position + 1, rest, position, rest.length - position);
    return rest;
  }
}
