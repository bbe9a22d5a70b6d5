package io.rankgrove.schemas.internal;

import java.util.Arrays;

/**
 * The number arrays of one record, which the next record overwrites. They stay in the processor's
 * cache, where new arrays would be a quarter of all that the merger allocates. For one thread.
 */
public final class RecycledArrays {
  /** Together these bound what is kept to 2 MiB. */
  private static final int MOST_ARRAYS = 64;

  private static final int LONGEST = 4_096;

  private static final ThreadLocal<RecycledArrays> OF_THREAD =
      ThreadLocal.withInitial(RecycledArrays::new);

  private final double[][] arrays = new double[MOST_ARRAYS][];
  private int taken;

  public RecycledArrays() {
    Arrays.fill(arrays, new double[0]);
  }

  /** One set serves all of a stream thread's tasks. */
  public static RecycledArrays ofThisThread() {
    return OF_THREAD.get();
  }

  /** Takes back every array that was given out. */
  void recycle() {
    taken = 0;
  }

  /** An array of exactly this length, with any content. */
  double[] take(int length) {
    if (taken == MOST_ARRAYS || length > LONGEST) {
      return new double[length];
    }
    if (arrays[taken].length != length) {
      arrays[taken] = new double[length];
    }
    return arrays[taken++];
  }
}
