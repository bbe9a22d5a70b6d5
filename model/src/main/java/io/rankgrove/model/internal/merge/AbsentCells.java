package io.rankgrove.model.internal.merge;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Field;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.internal.tree.CellPlacement;
import io.rankgrove.model.internal.tree.Cells;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;

/** Takes out of a fragment's numbers what must not count: absent cells and empty statistics. */
public final class AbsentCells {
  private static final long LEAST_NAN_BITS = Double.doubleToLongBits(Double.POSITIVE_INFINITY) + 1;

  private AbsentCells() {}

  /** What counts of a column, by node id. */
  static Cells placePresent(MetricColumn column, CellPlacement placement) {
    Map<Field, double[]> fields = column.fields();
    double[] values = requireNonNull(fields.get(Field.VALUE));
    if (!noneAbsent(values)) {
      int[] positions = presentPositions(fields, values.length);
      // Most of a sparse delta is mere ancestors. Otherwise the order kept for the shape is faster.
      if (positions.length <= values.length / 2) {
        Map<Field, double[]> few = new EnumMap<>(Field.class);
        fields.forEach((field, numbers) -> few.put(field, Cells.gather(numbers, positions)));
        return place(few, placement.select(positions), column.metric().combine());
      }
    }
    return place(fields, placement, column.metric().combine());
  }

  private static Cells place(
      Map<Field, double[]> fields, CellPlacement placement, Combine combine) {
    return present(placement.place(withoutEmptyStatistics(fields), combine));
  }

  /** timemory writes zeros for statistics of no calls, and they would pull a minimum down. */
  private static Map<Field, double[]> withoutEmptyStatistics(Map<Field, double[]> fields) {
    double[] counts = fields.get(Field.COUNT);
    if (counts == null || !hasEmptyStatistics(counts, fields)) {
      return fields;
    }
    Map<Field, double[]> cleaned = new EnumMap<>(fields);
    for (Field statistic : Field.STATISTICS) {
      double[] numbers = requireNonNull(fields.get(statistic)).clone();
      for (int i = 0; i < counts.length; i++) {
        numbers[i] = counts[i] > 0 ? numbers[i] : Double.NaN;
      }
      cleaned.put(statistic, numbers);
    }
    return cleaned;
  }

  /** Only the cells that have a number in some field. */
  public static Cells present(Cells cells) {
    return noneAbsent(cells.values())
        ? cells
        : cells.select(presentPositions(cells.fields(), cells.size()));
  }

  /** Without branches, since there is no pattern in which cells are absent. */
  private static int[] presentPositions(Map<Field, double[]> fields, int size) {
    int[] positions = new int[size];
    for (double[] numbers : fields.values()) {
      for (int i = 0; i < size; i++) {
        long magnitude = Double.doubleToRawLongBits(numbers[i]) & Long.MAX_VALUE;
        positions[i] |= (int) ((magnitude - LEAST_NAN_BITS) >>> (Long.SIZE - 1));
      }
    }
    int count = 0;
    for (int i = 0; i < size; i++) {
      int isPresent = positions[i];
      positions[count] = i;
      count += isPresent;
    }
    return Arrays.copyOf(positions, count);
  }

  public static boolean noneAbsent(double[] numbers) {
    for (double number : numbers) {
      if (Double.isNaN(number)) {
        return false;
      }
    }
    return true;
  }

  /** A mere ancestor has no count either, but needs no cleaning. */
  private static boolean hasEmptyStatistics(double[] counts, Map<Field, double[]> fields) {
    for (int i = 0; i < counts.length; i++) {
      if (!(counts[i] > 0) && hasStatistics(fields, i)) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasStatistics(Map<Field, double[]> fields, int position) {
    for (Field statistic : Field.STATISTICS) {
      if (!Double.isNaN(requireNonNull(fields.get(statistic))[position])) {
        return true;
      }
    }
    return false;
  }
}
