package io.rankgrove.model.internal.base;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Numbers in ascending order, of which only the parts that are read get sorted. One pass chains
 * them into buckets of equal width, and a bucket is treated likewise when it is first read. Not
 * thread-safe.
 */
abstract class LazilySorted {
  private static final int VALUES_PER_BUCKET = 2;
  private static final int MOST_SORTED_BY_INSERTION = 32;

  /** Values that are still crowded after so many divisions are sorted outright. */
  private static final int MOST_DEPTH = 4;

  abstract double at(int position);

  /** Keeps the values, which lie between two bounds, and does not change them. */
  static LazilySorted of(double[] values, double least, double most) {
    return of(values, least, most, 0);
  }

  static LazilySorted of(double[] values) {
    return of(values, 0);
  }

  private static LazilySorted of(double[] values, int depth) {
    if (values.length <= MOST_SORTED_BY_INSERTION) {
      return new Sorted(sortedByInsertion(values));
    }
    double least = values[0];
    double most = least;
    for (double value : values) {
      least = value < least ? value : least;
      most = value > most ? value : most;
    }
    return of(values, least, most, depth);
  }

  private static LazilySorted of(double[] values, double least, double most, int depth) {
    if (least == most) {
      return new Sorted(values);
    }
    if (values.length <= MOST_SORTED_BY_INSERTION) {
      return new Sorted(sortedByInsertion(values));
    }
    int last = values.length / VALUES_PER_BUCKET;
    double perWidth = last / (most - least);
    if (depth < MOST_DEPTH && perWidth > 0 && perWidth < Double.POSITIVE_INFINITY) {
      return new Buckets(values, least, perWidth, last + 1, depth);
    }
    double[] sorted = values.clone();
    Arrays.sort(sorted);
    return new Sorted(sorted);
  }

  private static double[] sortedByInsertion(double[] values) {
    double[] sorted = new double[values.length];
    for (int i = 0; i < values.length; i++) {
      int at = i;
      for (; at > 0 && sorted[at - 1] > values[i]; at--) {
        sorted[at] = sorted[at - 1];
      }
      sorted[at] = values[i];
    }
    return sorted;
  }

  private static final class Sorted extends LazilySorted {
    private final double[] values;

    Sorted(double[] values) {
      this.values = values;
    }

    @Override
    double at(int position) {
      return values[position];
    }
  }

  private static final class Buckets extends LazilySorted {
    private static final long COUNT_BITS = -1L << Integer.SIZE;

    private final double[] values;
    private final int depth;

    /**
     * For each bucket: in the upper half, how many values it and all before it have, and in the
     * lower half the index of its last value. One array is quicker to fill than two.
     */
    private final long[] heads;

    /** For each value, the index of the one before it in its bucket. */
    private final int[] previous;

    private final @Nullable LazilySorted[] read;

    Buckets(double[] values, double least, double perWidth, int count, int depth) {
      this.values = values;
      this.depth = depth;
      heads = new long[count];
      previous = new int[values.length];
      read = new LazilySorted[count];
      chain(values, least, perWidth, heads, previous);
      accumulate(heads);
    }

    private static void chain(
        double[] values, double least, double perWidth, long[] heads, int[] previous) {
      for (int i = 0; i < values.length; i++) {
        int bucket = (int) ((values[i] - least) * perWidth);
        long head = heads[bucket];
        previous[i] = (int) head;
        heads[bucket] = ((head & COUNT_BITS) + (1L << Integer.SIZE)) | i;
      }
    }

    private static void accumulate(long[] heads) {
      long before = 0;
      for (int bucket = 0; bucket < heads.length; bucket++) {
        long head = heads[bucket];
        heads[bucket] = before + head;
        before += head & COUNT_BITS;
      }
    }

    @Override
    double at(int position) {
      int bucket = bucketOf(position);
      int start = bucket == 0 ? 0 : end(bucket - 1);
      LazilySorted sorted = read[bucket];
      if (sorted == null) {
        sorted = LazilySorted.of(gather((int) heads[bucket], end(bucket) - start), depth + 1);
        read[bucket] = sorted;
      }
      return sorted.at(position - start);
    }

    private int end(int bucket) {
      return (int) (heads[bucket] >>> Integer.SIZE);
    }

    private int bucketOf(int position) {
      int bucket = 0;
      for (int left = heads.length; left > 1; left -= left >> 1) {
        // By the sign bit, since a branch here would be mispredicted half of the time.
        bucket += (left >> 1) & ((end(bucket + (left >> 1) - 1) - position - 1) >> 31);
      }
      return bucket;
    }

    private double[] gather(int last, int size) {
      double[] gathered = new double[size];
      for (int i = 0, at = last; i < size; i++, at = previous[at]) {
        gathered[i] = values[at];
      }
      return gathered;
    }
  }
}
