package io.rankgrove.model.internal.merge;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.Field;
import io.rankgrove.model.internal.tree.Cells;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;

/** Takes out of a fragment's numbers what must not count: absent cells and empty statistics. */
public final class AbsentCells {
  private AbsentCells() {}

  /** timemory writes zeros for statistics of no calls, and they would pull a minimum down. */
  static Map<Field, double[]> withoutEmptyStatistics(Map<Field, double[]> fields) {
    double[] counts = fields.get(Field.COUNT);
    if (counts == null || allPositive(counts)) {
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
    if (noneAbsent(cells.values())) {
      return cells;
    }
    double[][] fields = cells.fields().values().toArray(double[][]::new);
    int[] present = new int[cells.size()];
    int count = 0;
    for (int i = 0; i < present.length; i++) {
      int field = 0;
      while (field < fields.length && Double.isNaN(fields[field][i])) {
        field++;
      }
      if (field < fields.length) {
        present[count++] = i;
      }
    }
    return cells.select(Arrays.copyOf(present, count));
  }

  static boolean noneAbsent(double[] numbers) {
    for (double number : numbers) {
      if (Double.isNaN(number)) {
        return false;
      }
    }
    return true;
  }

  private static boolean allPositive(double[] numbers) {
    for (double number : numbers) {
      if (!(number > 0)) {
        return false;
      }
    }
    return true;
  }
}
