package io.rankgrove.model.internal.trend;

import java.util.Arrays;

/**
 * The relative noise that a group's paths have in common. A few runs tell little of one path's
 * noise, so where the paths are alike, each may borrow from the others, as in Smyth's moderated
 * t-test.
 *
 * @param variance of a path's logarithm
 * @param freedom how many runs of a path's own this knowledge is worth; 0 if the paths differ
 */
record UsualNoise(double variance, double freedom) {
  static final UsualNoise UNKNOWN = new UsualNoise(0, 0);

  private static final int FEWEST_PATHS = 5;
  private static final int LEAST_FREEDOM = 4;

  /** Limits the harm to a path that is noisier than the others and does not yet show it. */
  private static final int MOST_FREEDOM = 16;

  /** A path whose variance is so many times the usual one is not like the others. */
  private static final double UNUSUAL_RATIO = 2;

  /** From the variances of paths, each over so many runs. */
  static UsualNoise of(double[] variances, int runs) {
    if (variances.length < FEWEST_PATHS || runs < GroupTrend.FEWEST_RUNS) {
      return UNKNOWN;
    }
    double[] logs = Arrays.stream(variances).map(Math::log).toArray();
    double mean = Arrays.stream(logs).average().orElseThrow();
    double spread = Arrays.stream(logs).map(x -> (x - mean) * (x - mean)).sum() / (logs.length - 1);
    // The logarithm of an estimate with f degrees of freedom has a variance of about 2 / (f - 1),
    // and a mean that is about 1 / f too low. What is left of the spread is the paths' own.
    double ownSpread = Math.max(0, spread - 2.0 / (runs - 2));
    double freedom = Math.min(1 + 2 / ownSpread, Math.min(MOST_FREEDOM, 2 * logs.length));
    return freedom >= LEAST_FREEDOM
        ? new UsualNoise(Math.exp(mean + 1.0 / (runs - 1)), freedom)
        : UNKNOWN;
  }

  boolean suits(double ownVariance) {
    return ownVariance < UNUSUAL_RATIO * variance;
  }
}
