package io.rankgrove.model.frame;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Metric;
import java.util.Optional;

/**
 * What a column of a frame holds.
 *
 * @param metric the metric that the column comes from, under the name that it has in the frame
 * @param quantity which of that metric's numbers it is
 */
public record ColumnInfo(Metric metric, Quantity quantity) {
  /** The column of a metric's own values. */
  public static ColumnInfo of(Metric metric) {
    return new ColumnInfo(metric, Quantity.VALUE);
  }

  /** Such as {@code time (inc)}, {@code max.time (inc)} or {@code laps.time}. */
  public String name() {
    return quantity.columnName(metric);
  }

  public String unit() {
    return quantity.unit(metric);
  }

  public boolean inclusive() {
    return metric.inclusive() && quantity != Quantity.LAPS;
  }

  /** How rows that merge combine, or nothing if the column is computed from others. */
  public Optional<Combine> combine() {
    return quantity.field(metric).map(field -> field.combine(metric.combine()));
  }
}
