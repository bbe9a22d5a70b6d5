package io.rankgrove.model.internal.summary;

import io.rankgrove.model.Combine;

/**
 * One metric's statistics across ranks at one node. Those of disjoint ranks can be added, so no
 * rank's values need be kept. It is mutable so that one instance serves a whole tree.
 */
public final class Moments {
  /** How many ranks have a value. The other fields mean nothing while it is 0. */
  public int ranks;

  /** In raw units, as the denominator is. The mean and the extremes are in the metric's unit. */
  public double total;

  public double denominator;
  public double laps;
  public double mean;

  /** The sum of squared distances from the mean. */
  public double squares;

  public double min;
  public int minRank;
  public double max;
  public int maxRank;

  /** The population standard deviation. */
  public double deviation() {
    return Math.sqrt(squares / ranks);
  }

  /** Adds those of other ranks. The lowest rank wins a tie, whatever the order. */
  public void add(Moments other, Combine combine) {
    boolean first = ranks == 0;
    total = first ? other.total : combine.apply(total, other.total);
    denominator = first ? other.denominator : Combine.SUM.apply(denominator, other.denominator);
    laps = first ? other.laps : Combine.SUM.apply(laps, other.laps);
    // Chan's update, which does not lose the deviation of large, nearly equal values.
    double gap = other.mean - mean;
    double share = (double) other.ranks / (ranks + other.ranks);
    mean = first ? other.mean : mean + gap * share;
    squares = first ? other.squares : squares + other.squares + gap * gap * ranks * share;
    if (first || other.min < min || (other.min == min && other.minRank < minRank)) {
      min = other.min;
      minRank = other.minRank;
    }
    if (first || other.max > max || (other.max == max && other.maxRank < maxRank)) {
      max = other.max;
      maxRank = other.maxRank;
    }
    ranks += other.ranks;
  }
}
