package io.rankgrove.model.internal.tree;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Field;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Maps a shape's positions to node ids. The merge computes it once per shape and reuses it. */
public final class CellPlacement {
  private final int[] ids;
  private final int[] sortedIds;

  /** For each position, where its id stands in {@link #sortedIds}; null if that is the position. */
  private final int @Nullable [] targets;

  /** Positions with the same id are combined. */
  public CellPlacement(int[] ids) {
    this.ids = ids;
    if (isStrictlyAscending(ids)) {
      sortedIds = ids;
      targets = null;
    } else {
      int[] sorted = ids.clone();
      Arrays.sort(sorted);
      int[] distinct =
          IntStream.range(0, sorted.length)
              .filter(i -> i == 0 || sorted[i] != sorted[i - 1])
              .map(i -> sorted[i])
              .toArray();
      sortedIds = distinct;
      targets = Arrays.stream(ids).map(id -> Arrays.binarySearch(distinct, id)).toArray();
    }
  }

  public int id(int position) {
    return ids[position];
  }

  public Cells place(Map<Field, double[]> byPosition, Combine combine) {
    int[] to = targets;
    Map<Field, double[]> placed = new EnumMap<>(byPosition);
    if (to != null) {
      placed.replaceAll((field, numbers) -> scatter(numbers, to, field.combine(combine)));
    }
    return new Cells(sortedIds, placed);
  }

  private double[] scatter(double[] numbers, int[] to, Combine combine) {
    double[] placed = Cells.absent(sortedIds.length);
    for (int i = 0; i < to.length; i++) {
      placed[to[i]] = combine.apply(placed[to[i]], numbers[i]);
    }
    return placed;
  }

  private static boolean isStrictlyAscending(int[] ids) {
    for (int i = 1; i < ids.length; i++) {
      if (ids[i] <= ids[i - 1]) {
        return false;
      }
    }
    return true;
  }
}
