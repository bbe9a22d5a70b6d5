package io.rankgrove.model.internal.base;

import java.util.Arrays;

/**
 * Exact quantiles, as a rule in linear time. The values hold no NaN, and must not change while it
 * is in use. Not thread-safe.
 */
public final class OrderStatistics {
  private final LazilySorted stored;
  private final int count;
  private final double repeated;
  private final int repeats;
  private final int belowRepeated;

  public OrderStatistics(double[] values) {
    this(values, 0, 0);
  }

  /**
   * @param repeats how many more times {@code repeated} counts, without being stored
   */
  public OrderStatistics(double[] values, double repeated, int repeats) {
    this(values, LazilySorted.of(values), repeated, repeats);
  }

  /** The same, for values that are known to lie between two bounds. */
  public OrderStatistics(double[] values, double least, double most, double repeated, int repeats) {
    this(values, LazilySorted.of(values, least, most), repeated, repeats);
  }

  private OrderStatistics(double[] values, LazilySorted stored, double repeated, int repeats) {
    this.stored = stored;
    this.repeated = repeated;
    this.repeats = repeats;
    count = values.length + repeats;
    belowRepeated =
        repeats == 0 ? 0 : (int) Arrays.stream(values).filter(v -> v < repeated).count();
  }

  public double median() {
    return percentile(50);
  }

  /** The lower of the middle two. */
  public double lowerMedian() {
    return at((count - 1) / 2);
  }

  /** The higher of the middle two. */
  public double upperMedian() {
    return at(count / 2);
  }

  /** Interpolates linearly between neighbours. */
  public double percentile(double percent) {
    double position = percent / 100 * (count - 1);
    int below = (int) position;
    double low = at(below);
    return position == below ? low : low + (position - below) * (at(below + 1) - low);
  }

  /** The median of the distances from a centre. */
  public double medianDistanceFrom(double centre) {
    int first = firstOfNearerHalf(centre);
    double low = reachOfHalf(first, centre);
    if (count % 2 == 1) {
      return low;
    }
    int end = first + count / 2;
    double below = first == 0 ? Double.POSITIVE_INFINITY : Math.abs(at(first - 1) - centre);
    double above = end == count ? Double.POSITIVE_INFINITY : Math.abs(at(end) - centre);
    return low + 0.5 * (Math.max(low, Math.min(below, above)) - low);
  }

  /** The lower of the middle two distances from a centre. */
  public double lowerMedianDistanceFrom(double centre) {
    return reachOfHalf(firstOfNearerHalf(centre), centre);
  }

  /**
   * The values nearest to a centre are neighbours in order, so a binary search finds them. Around a
   * median they start near the first quartile, so its first steps are short.
   */
  private int firstOfNearerHalf(double centre) {
    int half = (count + 1) / 2;
    int from = 0;
    int to = count - half;
    for (int next = to / 2, step = count / 64; from < to; step = Math.min(2 * step + 1, half)) {
      if (centre - at(next) > at(next + half) - centre) {
        from = next + 1;
        next = Math.min(from + step, (from + to) / 2);
      } else {
        to = next;
        next = Math.max(to - 1 - step, (from + to) / 2);
      }
    }
    return from;
  }

  private double reachOfHalf(int first, double centre) {
    return Math.max(Math.abs(at(first) - centre), Math.abs(at(first + (count - 1) / 2) - centre));
  }

  private double at(int position) {
    if (position >= belowRepeated && position < belowRepeated + repeats) {
      return repeated;
    }
    return stored.at(position < belowRepeated ? position : position - repeats);
  }
}
