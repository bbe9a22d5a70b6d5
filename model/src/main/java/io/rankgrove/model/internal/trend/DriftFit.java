package io.rankgrove.model.internal.trend;

/**
 * A constant level that turns into a straight line, which goes on to the last run.
 *
 * @param start the point at which the line starts
 * @param slope for each run
 * @param squares the squared distances of the points from it
 * @param chance that noise gives a drift as clear as this
 */
record DriftFit(int start, double level, double slope, double squares, double chance) {
  /** A shorter rise cannot be told from a step. */
  private static final int RUNS_OF_A_DRIFT = 6;

  /** The best one. With too few points, its chance is 1. */
  static DriftFit of(RunPoints points) {
    int count = points.size();
    double mean = points.mean(0, count);
    double all = points.squares(0, count);
    DriftFit best = new DriftFit(0, mean, 0, all, 1);
    // Sums over the points after the start, of their distance x from it and their number y.
    double x = 0;
    double xx = 0;
    double xy = 0;
    double y = 0;
    for (int start = count - 2; start >= 0; start--) {
      int after = count - 1 - start;
      double shift = points.place(start + 1) - points.place(start);
      y += points.number(start + 1) - mean;
      xx += shift * (2 * x + after * shift);
      x += after * shift;
      xy += shift * y;
      double slope = xy / (xx - x * x / count);
      double squares = Math.max(0, all - slope * xy);
      if (after >= RUNS_OF_A_DRIFT && squares < best.squares) {
        best = new DriftFit(start, mean - slope * x / count, slope, squares, 1);
      }
    }
    double chance = points.chance(all - best.squares, best.squares, 2);
    return new DriftFit(best.start, best.level, best.slope, best.squares, chance);
  }
}
