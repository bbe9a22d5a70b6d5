package io.rankgrove.model.internal.verdict;

import io.rankgrove.model.internal.base.OrderStatistics;
import java.util.Arrays;

/**
 * How the work of two or more ranks is spread in one stretch of time, and so how much work is slow.
 *
 * @param median the lower of the middle two, so that half of the ranks may be slow. Unlike the
 *     mean, it is not lowered by a master rank that mostly waits.
 * @param noise the standard deviation that the ranks near the median have
 * @param elapsed a rank's work and waiting together
 */
public record WorkSpread(int ranks, double median, double mean, double noise, double elapsed) {
  /** Turns a median absolute deviation into the standard deviation of a normal distribution. */
  private static final double NORMAL_SCALE = 1.4826;

  /** Ranks that differ by more than this share of the median have unequal work, not noise. */
  private static final double MOST_NOISE = 0.12;

  /** An excess below this share of the elapsed time is not worth a search. */
  private static final double LEAST_COST = 0.05;

  /** Takes a finite number for each rank. */
  public static WorkSpread of(double[] work, double elapsed) {
    OrderStatistics order = new OrderStatistics(work);
    double median = order.lowerMedian();
    return new WorkSpread(
        work.length,
        median,
        Arrays.stream(work).average().orElseThrow(),
        NORMAL_SCALE * order.lowerMedianDistanceFrom(median),
        elapsed);
  }

  /** Whether the ranks differ too widely for noise, as when work grows with the rank's number. */
  public boolean isUneven() {
    return noise > MOST_NOISE * median;
  }

  /** The work above which a rank is slow. Few ranks say little about their noise. */
  public double slowAbove() {
    return Math.max(explainedBy((1 + 8.0 / ranks) * noise), (1.05 + 0.16 / ranks) * median);
  }

  /** The work up to which a rank is like the others. */
  public double evenUpTo() {
    return explainedBy(noise);
  }

  /**
   * The work that noise explains, or whose excess costs little. The largest of n normal values is
   * about sqrt(2 ln n) deviations above their median.
   */
  private double explainedBy(double deviation) {
    double deviations = Math.sqrt(2 * Math.log(ranks)) + 1.5;
    // No noise excuses more than a quarter among 4 ranks, or a half among 1,024.
    double byNoise = Math.min(deviations * deviation, (0.2 + 0.043 * Math.log(ranks)) * median);
    return median + Math.max(byNoise, LEAST_COST * elapsed);
  }
}
