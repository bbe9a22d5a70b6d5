package io.rankgrove.model.internal.tree;

import java.util.Arrays;

/**
 * The ids in either of two ascending arrays.
 *
 * @param ids ascending
 * @param placesOfFirst where each id of the first array stands among them
 */
public record IdUnion(int[] ids, int[] placesOfFirst, int[] placesOfSecond) {
  /** The loop has no branch, since there is no pattern in which array has the next id. */
  public static IdUnion of(int[] first, int[] second) {
    int[] ids = new int[first.length + second.length];
    int[] placesOfFirst = new int[first.length];
    int[] placesOfSecond = new int[second.length];
    int size = 0;
    int i = 0;
    int j = 0;
    while (i < first.length && j < second.length) {
      long difference = (long) first[i] - second[j];
      ids[size] = Math.min(first[i], second[j]);
      placesOfFirst[i] = size;
      placesOfSecond[j] = size++;
      i += (int) ((difference - 1) >>> (Long.SIZE - 1));
      j += (int) (~difference >>> (Long.SIZE - 1));
    }
    for (; i < first.length; i++) {
      ids[size] = first[i];
      placesOfFirst[i] = size++;
    }
    for (; j < second.length; j++) {
      ids[size] = second[j];
      placesOfSecond[j] = size++;
    }
    return new IdUnion(
        size == first.length ? first : Arrays.copyOf(ids, size), placesOfFirst, placesOfSecond);
  }
}
