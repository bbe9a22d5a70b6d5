package io.rankgrove.model.ranks;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Internal;
import java.util.List;
import java.util.SortedMap;

/**
 * How one call path's value is spread over places. Where a profiler reduced the ranks itself, what
 * it did not write is NaN, empty or {@link Place#UNKNOWN}.
 *
 * @param count how many values there are, the zeros of weak scaling included
 * @param absent how many more places there are, which did not run the path
 * @param minAt the first of the places that hold the minimum
 * @param stddev divided by the count, since the places are all that there are
 * @param percentiles by percent, ascending
 * @param outliers the farthest from the median first, and at most {@link #OUTLIERS_NAMED}
 */
public record Distribution(
    int count,
    @Internal int absent,
    double sum,
    double min,
    Place minAt,
    double max,
    Place maxAt,
    double stddev,
    double median,
    SortedMap<Double, Double> percentiles,
    int outlierCount,
    List<Place> outliers) {
  @Internal
  public Distribution {}

  @Internal public static final int OUTLIERS_NAMED = 16;

  public double mean() {
    // Rounding must not put the mean of equal values beside them.
    return Combine.MAX.apply(min, Math.min(max, sum / count));
  }

  /**
   * The maximum over the mean: 1 for equal values, and otherwise NaN unless the mean is positive.
   */
  public double imbalance() {
    if (min == max) {
      return 1;
    }
    return mean() > 0 ? max / mean() : Double.NaN;
  }

  /** What the place with the maximum would gain if all shared the sum, the absent ones too. */
  public double saving() {
    return absent == 0 ? max - mean() : Math.max(0, max) - sum / (count + absent);
  }
}
