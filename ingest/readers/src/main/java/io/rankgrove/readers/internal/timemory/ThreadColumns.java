package io.rankgrove.readers.internal.timemory;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Field;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.readers.internal.timemory.Component.Part;
import io.rankgrove.readers.internal.timemory.PackedEntry.Slot;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The columns of one thread's fragment. A metric or a field appears with its first number. */
final class ThreadColumns {
  private final int nodeCount;
  private final Map<Metric, Map<Field, double[]>> columns = new LinkedHashMap<>();

  ThreadColumns(int nodeCount) {
    this.nodeCount = nodeCount;
  }

  /** Adds one part of a component for these regions, whose positions in the shape are given. */
  void add(Part part, List<TimemoryRecord> regions, int[] positions) {
    Filler inclusive = new Filler(part.metric(), part);
    Filler exclusive = new Filler(part.metric().partner(), part);
    Filler difference = new Filler(part.difference(), part);
    for (int i = 0; i < positions.length; i++) {
      TimemoryRecord region = regions.get(i);
      PackedEntry own = region.inclusive;
      inclusive.addMeasurement(positions[i], own);
      // timemory's tree merge leaves the first thread's laps, but counts every call.
      inclusive.add(
          Field.LAPS, positions[i], region.inTree && own.count() > 0 ? own.count() : own.laps());
      difference.addDifference(positions[i], own);
      if (region.exclusive.width() > 0) {
        exclusive.addMeasurement(positions[i], region.exclusive);
      }
    }
  }

  List<MetricColumn> build() {
    List<MetricColumn> built = new ArrayList<>();
    columns.forEach(
        (metric, fields) -> {
          MetricColumn column = MetricColumn.of(metric, numbers(fields, Field.VALUE));
          for (Map.Entry<Field, double[]> field : fields.entrySet()) {
            column = column.with(field.getKey(), field.getValue());
          }
          built.add(column);
        });
    return built;
  }

  private double[] numbers(Map<Field, double[]> fields, Field field) {
    return fields.computeIfAbsent(field, unused -> Cells.absent(nodeCount));
  }

  private final class Filler {
    private final Metric metric;
    private final int item;
    private final int statisticsItem;
    private final double factor;
    private @Nullable Map<Field, double[]> fields;

    Filler(Metric metric, Part part) {
      this.metric = metric;
      item = part.item();
      statisticsItem = part.position();
      factor = part.statisticsFactor();
    }

    void addMeasurement(int position, PackedEntry numbers) {
      addValue(position, numbers.get(Slot.ACCUM, item), numbers.get(Slot.ACCUM, item + 1));
      double sum = numbers.get(Slot.SUM, statisticsItem);
      if (numbers.count() > 0 && !Double.isNaN(sum)) {
        add(Field.COUNT, position, numbers.count());
        add(Field.SUM, position, sum * factor);
        add(
            Field.SUM_OF_SQUARES,
            position,
            numbers.get(Slot.SQR, statisticsItem) * factor * factor);
        add(Field.MIN, position, numbers.get(Slot.MIN, statisticsItem) * factor);
        add(Field.MAX, position, numbers.get(Slot.MAX, statisticsItem) * factor);
      }
    }

    void addDifference(int position, PackedEntry numbers) {
      double own = numbers.get(Slot.VALUE, item) - numbers.get(Slot.ACCUM, item);
      double next = numbers.get(Slot.VALUE, item + 1) - numbers.get(Slot.ACCUM, item + 1);
      if (Math.abs(own) > 0 || (metric.ratio() && Math.abs(next) > 0)) {
        addValue(position, own, next);
      }
    }

    void add(Field field, int position, double number) {
      if (fields == null) {
        fields = columns.computeIfAbsent(metric, unused -> new EnumMap<>(Field.class));
      }
      double[] numbers = numbers(fields, field);
      numbers[position] = field.combine(Combine.SUM).apply(numbers[position], number);
    }

    private void addValue(int position, double value, double denominator) {
      add(Field.VALUE, position, value);
      if (metric.ratio()) {
        add(Field.DENOMINATOR, position, denominator);
      }
    }
  }
}
