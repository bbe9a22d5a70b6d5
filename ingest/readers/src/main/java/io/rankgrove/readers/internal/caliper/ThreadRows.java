package io.rankgrove.readers.internal.caliper;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Field;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/**
 * One thread's numbers, a row for each position of the tree that it has records at. The ranks of a
 * file are interleaved, so all are held until its end, in primitive arrays to save memory.
 */
final class ThreadRows {
  private static final int GOLDEN_RATIO = 0x9E3779B9;

  /** Open addressing: each slot holds a row plus one, or 0. */
  private int[] slots = new int[4];

  private int[] positions = new int[2];
  private int size;

  /** A metric's values are at twice its index, and the weights of a mean at the next one. */
  private double[][] columns = {};

  int size() {
    return size;
  }

  int position(int row) {
    return positions[row];
  }

  /** The row of a position, which is added if new. */
  int row(int position) {
    int slot = slotOf(position);
    if (slots[slot] != 0) {
      return slots[slot] - 1;
    }
    positions[size++] = position;
    slots[slot] = size;
    if (size == positions.length) {
      positions = Arrays.copyOf(positions, 2 * size);
      slots = new int[4 * size];
      for (int row = 0; row < size; row++) {
        slots[slotOf(positions[row])] = row + 1;
      }
    }
    return size - 1;
  }

  void add(int row, AttributeMetric metric, double value, double weight) {
    combine(columnOf(metric, Field.VALUE), row, value * weight, metric.metric.combine());
    if (metric.metric.ratio()) {
      combine(columnOf(metric, Field.DENOMINATOR), row, weight, Combine.SUM);
    }
  }

  void absorb(ThreadRows other, Collection<AttributeMetric> metrics) {
    for (AttributeMetric metric : metrics) {
      for (Field field : List.of(Field.VALUE, Field.DENOMINATOR)) {
        double[] numbers = other.numbers(metric, field);
        Combine rule = field.combine(metric.metric.combine());
        for (int from = 0; from < Math.min(other.size, numbers.length); from++) {
          combine(columnOf(metric, field), row(other.position(from)), numbers[from], rule);
        }
      }
    }
  }

  /** By row, NaN where there is none. It may be shorter or longer than the rows. */
  double[] numbers(AttributeMetric metric, Field field) {
    int column = columnOf(metric, field);
    return column < columns.length ? columns[column] : new double[0];
  }

  private void combine(int column, int row, double value, Combine rule) {
    if (column >= columns.length) {
      int known = columns.length;
      columns = Arrays.copyOf(columns, column + 1);
      Arrays.fill(columns, known, columns.length, new double[0]);
    }
    double[] numbers = columns[column];
    if (row >= numbers.length) {
      int known = numbers.length;
      numbers = Arrays.copyOf(numbers, row + 1 + row / 4);
      Arrays.fill(numbers, known, numbers.length, Double.NaN);
      columns[column] = numbers;
    }
    numbers[row] = rule.apply(numbers[row], value);
  }

  private static int columnOf(AttributeMetric metric, Field field) {
    return 2 * metric.index + (field == Field.DENOMINATOR ? 1 : 0);
  }

  private int slotOf(int position) {
    int mask = slots.length - 1;
    int slot = (position * GOLDEN_RATIO) >>> Integer.numberOfLeadingZeros(mask);
    while (slots[slot] != 0 && positions[slots[slot] - 1] != position) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
