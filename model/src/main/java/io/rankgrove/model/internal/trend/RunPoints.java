package io.rankgrove.model.internal.trend;

import org.hipparchus.special.Beta;

/** Numbers at ascending places in a series, with the sums that fitting levels to them needs. */
final class RunPoints {
  /**
   * Each outlier counts as this many variances in the noise. Noise alone makes some, and without
   * them the rest would look calmer than it is.
   */
  private static final double OUTLIER_WEIGHT = 5;

  /** Most gains are below this, and are spared the exact test. */
  private static final double HOPELESS_T_SQUARED = 6;

  private final int[] places;
  private final double[] numbers;

  /** Of the distances from the first number, in which less is lost to rounding. */
  private final double[] sums;

  private final double[] sumsOfSquares;
  private final double leastVariance;
  private final int outliers;
  private final UsualNoise usual;

  /**
   * @param leastDeviation the noise that there is even if the numbers show none
   * @param outliers how many were left out
   */
  RunPoints(int[] places, double[] numbers, double leastDeviation, int outliers, UsualNoise usual) {
    this.outliers = outliers;
    this.usual = usual;
    this.places = places;
    this.numbers = numbers;
    leastVariance = leastDeviation * leastDeviation;
    sums = new double[numbers.length + 1];
    sumsOfSquares = new double[numbers.length + 1];
    for (int at = 0; at < numbers.length; at++) {
      double distance = numbers[at] - numbers[0];
      sums[at + 1] = sums[at] + distance;
      sumsOfSquares[at + 1] = sumsOfSquares[at] + distance * distance;
    }
  }

  int size() {
    return numbers.length;
  }

  int place(int at) {
    return places[at];
  }

  double number(int at) {
    return numbers[at];
  }

  double mean(int from, int to) {
    return numbers[0] + (sums[to] - sums[from]) / (to - from);
  }

  /** The sum of squared distances from the mean. */
  double squares(int from, int to) {
    double sum = sums[to] - sums[from];
    return Math.max(0, sumsOfSquares[to] - sumsOfSquares[from] - sum * sum / (to - from));
  }

  /** By how much two levels, the second starting at a point, lower the squares of one. */
  double gain(int from, int at, int to) {
    double difference = mean(at, to) - mean(from, at);
    return difference * difference * (at - from) * (to - at) / (to - from);
  }

  /** The squares that a fit leaves, but no fewer than the least noise would. */
  double floored(double squares, int parameters) {
    return Math.max(squares, leastVariance * Math.max(1, size() - parameters));
  }

  /**
   * How likely noise is to give one parameter such a gain at any of the places that were tried:
   * Student's t-test with Bonferroni's correction.
   *
   * @param squares those that are left with that parameter
   * @param parameters of the whole fit
   */
  double chance(double gain, double squares, int parameters) {
    int freedom = size() - parameters;
    double left = floored(squares, parameters);
    if (freedom < 1 || gain * freedom <= HOPELESS_T_SQUARED * left) {
      return 1;
    }
    double chance = tail(gain, left * (1 + OUTLIER_WEIGHT * outliers / freedom), freedom);
    if (usual.suits(left / freedom)) {
      double borrowed = usual.freedom() * Math.max(usual.variance(), left / freedom);
      chance = Math.min(chance, tail(gain, left + borrowed, freedom + usual.freedom()));
    }
    return Math.min(1, (size() - 1) * chance);
  }

  private static double tail(double gain, double squares, double freedom) {
    return Beta.regularizedBeta(squares / (squares + gain), freedom / 2, 0.5);
  }
}
