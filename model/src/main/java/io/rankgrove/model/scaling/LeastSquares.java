package io.rankgrove.model.scaling;

import java.util.Arrays;
import org.hipparchus.linear.Array2DRowRealMatrix;
import org.hipparchus.linear.SingularValueDecomposition;

/**
 * Fits a constant and a coefficient per column. It keeps the pseudo-inverse, so that each fit is a
 * matrix product. Immutable.
 */
final class LeastSquares {
  private final double[][] columns;

  /** By coefficient, then by point. */
  private final double[][] inverse;

  /** Takes the {@link #isUsable} values of each term at all points. */
  LeastSquares(double[]... columns) {
    this.columns = columns;
    // Unscaled, a column near 1e18 would push the constant's under the solver's tolerance.
    double[] scales = new double[columns.length + 1];
    Arrays.setAll(scales, i -> i == 0 ? 1 : largest(columns[i - 1]));
    double[][] design = new double[columns[0].length][scales.length];
    for (int point = 0; point < design.length; point++) {
      for (int i = 0; i < scales.length; i++) {
        design[point][i] = i == 0 ? 1 : columns[i - 1][point] / scales[i];
      }
    }
    inverse =
        new SingularValueDecomposition(new Array2DRowRealMatrix(design, false))
            .getSolver()
            .getInverse()
            .getData();
    for (int i = 0; i < scales.length; i++) {
      for (int point = 0; point < design.length; point++) {
        inverse[i][point] /= scales[i];
      }
    }
  }

  /** Whether a column is finite and not zero throughout. */
  static boolean isUsable(double[] column) {
    double largest = largest(column);
    return largest > 0 && Double.isFinite(largest);
  }

  /** The constant, then the columns' coefficients. */
  double[] solve(double[] values) {
    double[] coefficients = new double[inverse.length];
    for (int i = 0; i < inverse.length; i++) {
      for (int point = 0; point < values.length; point++) {
        coefficients[i] += inverse[i][point] * values[point];
      }
    }
    return coefficients;
  }

  double predict(double[] coefficients, int point) {
    double value = coefficients[0];
    for (int i = 0; i < columns.length; i++) {
      value += coefficients[i + 1] * columns[i][point];
    }
    return value;
  }

  /** How far a coefficient moves with the value at a point. */
  double influence(int coefficient, int point) {
    return inverse[coefficient][point];
  }

  /** Whether each term is, at some point, more than a negligible part of the value. */
  boolean everyTermMatters(double[] coefficients, double[] values) {
    for (int i = 0; i < columns.length; i++) {
      boolean matters = false;
      for (int point = 0; point < values.length; point++) {
        double part = Math.abs(coefficients[i + 1] * columns[i][point]);
        matters |= part >= Score.NEGLIGIBLE * Math.abs(values[point]);
      }
      if (!matters || coefficients[i + 1] == 0) {
        return false;
      }
    }
    return true;
  }

  static double largest(double[] numbers) {
    double largest = 0;
    for (double number : numbers) {
      largest = Math.max(largest, Math.abs(number));
    }
    return largest;
  }
}
