package io.rankgrove.model.internal.base;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/** Exact quantiles by selection, in expected linear time. Not thread-safe. */
public final class OrderStatistics {
  private final double[] values;
  private final double repeated;
  private final int repeats;
  private final int belowRepeated;

  /** No value before this position is above it, and none after it is below it. */
  private int settled = -1;

  /**
   * Takes ownership of the values, which hold no NaN.
   *
   * @param repeats how many more times {@code repeated} counts, without being stored
   */
  public OrderStatistics(double[] values, double repeated, int repeats) {
    this.values = values;
    this.repeated = repeated;
    this.repeats = repeats;
    belowRepeated =
        repeats == 0 ? 0 : (int) Arrays.stream(values).filter(v -> v < repeated).count();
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
    return new OrderStatistics(distances, Math.abs(repeated - centre), repeats).median();
  }

  private double at(int position) {
    if (position < belowRepeated) {
      return select(position);
    }
    return position < belowRepeated + repeats ? repeated : select(position - repeats);
  }

  private double select(int position) {
    int from = position < settled ? 0 : settled + 1;
    int to = position < settled ? settled : values.length;
    while (from <= position) {
      if (position == from) {
        moveLeastToFront(from, to);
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
