package io.rankgrove.model.internal.tree;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Field;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Maps a shape's positions to node ids. The merge computes it once per shape and reuses it. */
public final class CellPlacement {
  /** For ids that lie farther apart, a bitmap is slower than comparing them. */
  private static final int MOST_WORDS_PER_ID = 8;

  private final int[] ids;

  /** Made when first needed, since a sparse fragment has only a few of its ids sorted. */
  private @Nullable Order order;

  /**
   * @param targets for each position, where its id stands in the sorted ones; null if that is the
   *     position
   */
  private record Order(int[] sortedIds, int @Nullable [] targets) {}

  /** Positions with the same id are combined. */
  public CellPlacement(int[] ids) {
    this.ids = ids;
  }

  public int id(int position) {
    return ids[position];
  }

  /** The placement of only these positions. */
  public CellPlacement select(int[] positions) {
    int[] chosen = new int[positions.length];
    Arrays.setAll(chosen, i -> ids[positions[i]]);
    return new CellPlacement(chosen);
  }

  public Cells place(Map<Field, double[]> byPosition, Combine combine) {
    Order known = order;
    if (known == null) {
      known = isStrictlyAscending(ids) ? new Order(ids, null) : sort(ids);
      order = known;
    }
    int[] to = known.targets;
    int size = known.sortedIds.length;
    Map<Field, double[]> placed = new EnumMap<>(Field.class);
    byPosition.forEach(
        (field, numbers) ->
            placed.put(
                field, to == null ? numbers : scatter(numbers, to, size, field.combine(combine))));
    return new Cells(known.sortedIds, placed);
  }

  private static Order sort(int[] ids) {
    int least = ids[0];
    int most = ids[0];
    for (int id : ids) {
      least = Math.min(least, id);
      most = Math.max(most, id);
    }
    long words = ((long) most - least) / Long.SIZE + 1;
    return words <= (long) MOST_WORDS_PER_ID * ids.length
        ? sortByBitmap(ids, least, (int) words)
        : sortByComparing(ids);
  }

  /** An id's place is the number of bits that are set below its own. */
  private static Order sortByBitmap(int[] ids, int least, int words) {
    long[] bits = new long[words];
    for (int id : ids) {
      bits[(id - least) / Long.SIZE] |= 1L << (id - least);
    }
    int[] before = new int[words + 1];
    for (int word = 0; word < words; word++) {
      before[word + 1] = before[word] + Long.bitCount(bits[word]);
    }
    int[] distinct = new int[before[words]];
    int[] targets = new int[ids.length];
    for (int position = 0; position < ids.length; position++) {
      int bit = ids[position] - least;
      int word = bit / Long.SIZE;
      targets[position] = before[word] + Long.bitCount(bits[word] & ((1L << bit) - 1));
      distinct[targets[position]] = ids[position];
    }
    return new Order(distinct, targets);
  }

  private static Order sortByComparing(int[] ids) {
    long[] withPositions = new long[ids.length];
    Arrays.setAll(withPositions, position -> (long) ids[position] << Integer.SIZE | position);
    Arrays.sort(withPositions);
    int[] distinct = new int[ids.length];
    int[] targets = new int[ids.length];
    int size = 0;
    for (long withPosition : withPositions) {
      int id = (int) (withPosition >> Integer.SIZE);
      if (size == 0 || distinct[size - 1] != id) {
        distinct[size++] = id;
      }
      targets[(int) withPosition] = size - 1;
    }
    return new Order(Arrays.copyOf(distinct, size), targets);
  }

  private static double[] scatter(double[] numbers, int[] to, int size, Combine combine) {
    double[] placed = Cells.absent(size);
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
