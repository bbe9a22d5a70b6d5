package io.rankgrove.model.internal.base;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Exact quantiles in expected linear time. The values are dealt into buckets of equal width, and a
 * quantile is selected within its bucket. Not thread-safe.
 */
public final class OrderStatistics {
  private static final int VALUES_PER_BUCKET = 4;
  private static final int SORTED_WHOLE = 16;

  /** In the order of their buckets. */
  private final double[] values;

  private final int[] bucketEnds;
  private final double least;
  private final double most;
  private final double repeated;
  private final int repeats;
  private final int belowRepeated;

  /** No value before this position is above it, and none after it is below it. */
  private int settled = -1;

  /**
   * Of values that hold no NaN.
   *
   * @param repeats how many more times {@code repeated} counts, without being stored
   */
  public OrderStatistics(double[] values, double repeated, int repeats) {
    this(
        values,
        Arrays.stream(values).min().orElse(0),
        Arrays.stream(values).max().orElse(0),
        repeated,
        repeats);
  }

  /** The same, for values that are known to lie between two bounds. */
  public OrderStatistics(double[] given, double least, double most, double repeated, int repeats) {
    this.least = least;
    this.most = most;
    this.repeated = repeated;
    this.repeats = repeats;
    belowRepeated = repeats == 0 ? 0 : (int) Arrays.stream(given).filter(v -> v < repeated).count();
    values = new double[given.length];
    bucketEnds = deal(given, least, most, values);
  }

  /** A counting sort. Bounds that are equal or infinite leave a single bucket. */
  private static int[] deal(double[] given, double least, double most, double[] dealt) {
    int last = given.length / VALUES_PER_BUCKET;
    double perWidth = last / (most - least);
    if (!(perWidth > 0 && perWidth < Double.POSITIVE_INFINITY)) {
      System.arraycopy(given, 0, dealt, 0, given.length);
      return new int[] {given.length};
    }
    int[] buckets = new int[given.length];
    int[] next = new int[last + 1];
    for (int i = 0; i < given.length; i++) {
      int bucket = (int) ((given[i] - least) * perWidth);
      buckets[i] = bucket;
      next[bucket]++;
    }
    for (int bucket = 0, start = 0; bucket <= last; bucket++) {
      int size = next[bucket];
      next[bucket] = start;
      start += size;
    }
    for (int i = 0; i < given.length; i++) {
      dealt[next[buckets[i]]++] = given[i];
    }
    return next;
  }

  public double median() {
    return percentile(50);
  }

  /** Interpolates linearly between neighbours. Ascending requests are the quickest. */
  public double percentile(double percent) {
    double position = percent / 100 * (values.length + repeats - 1);
    int below = (int) position;
    double low = at(below);
    return position == below ? low : low + (position - below) * (at(below + 1) - low);
  }

  /** The median of the distances from a centre. */
  public double medianDistanceFrom(double centre) {
    double[] distances = new double[values.length];
    for (int i = 0; i < distances.length; i++) {
      distances[i] = Math.abs(values[i] - centre);
    }
    double farthest = Math.max(Math.abs(most - centre), Math.abs(least - centre));
    return new OrderStatistics(distances, 0, farthest, Math.abs(repeated - centre), repeats)
        .median();
  }

  private double at(int position) {
    if (position < belowRepeated) {
      return select(position);
    }
    return position < belowRepeated + repeats ? repeated : select(position - repeats);
  }

  private double select(int position) {
    int bucket = 0;
    for (int step = Integer.highestOneBit(bucketEnds.length); step > 0; step /= 2) {
      int last = Math.min(bucket + step, bucketEnds.length) - 1;
      bucket = bucketEnds[last] <= position ? last + 1 : bucket;
    }
    int from =
        Math.max(bucket == 0 ? 0 : bucketEnds[bucket - 1], position < settled ? 0 : settled + 1);
    int to = Math.min(bucketEnds[bucket], position < settled ? settled : values.length);
    while (from <= position) {
      if (position == from) {
        moveLeastToFront(from, to);
        break;
      }
      if (to - from <= SORTED_WHOLE) {
        Arrays.sort(values, from, to);
        break;
      }
      double pivot = middleOfThree(from, to);
      int less = moveToFront(from, to, pivot);
      if (position < less) {
        to = less;
      } else {
        // Setting equal values aside is a second pass, so it waits until they stop all progress.
        from = less > from ? less : skipEqual(from, to, pivot);
      }
    }
    settled = position;
    return values[position];
  }

  private int skipEqual(int from, int to, double least) {
    return least < Double.POSITIVE_INFINITY ? moveToFront(from, to, Math.nextUp(least)) : to;
  }

  private double middleOfThree(int from, int to) {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    double a = values[random.nextInt(from, to)];
    double b = values[random.nextInt(from, to)];
    return Math.max(Math.min(a, b), Math.min(Math.max(a, b), values[random.nextInt(from, to)]));
  }

  private void moveLeastToFront(int from, int to) {
    int at = from;
    double least = values[from];
    for (int i = from + 1; i < to; i++) {
      if (values[i] < least) {
        least = values[i];
        at = i;
      }
    }
    values[at] = values[from];
    values[from] = least;
  }

  /** Returns where the values below a bound end. It swaps always, so no branch is mispredicted. */
  private int moveToFront(int from, int to, double bound) {
    int end = from;
    for (int i = from; i < to; i++) {
      double value = values[i];
      values[i] = values[end];
      values[end] = value;
      end += value < bound ? 1 : 0;
    }
    return end;
  }
}
