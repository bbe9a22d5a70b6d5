package io.rankgrove.model.frame;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Internal;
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

  /** A column that comes from no declared metric, such as a line number. */
  public static ColumnInfo plain(String name) {
    return new ColumnInfo(Metric.exclusive(name, ""), Quantity.PLAIN);
  }

  /** Whether it holds a metric's own values, and so is an inclusive or an exclusive metric. */
  public boolean isMetric() {
    return quantity == Quantity.VALUE;
  }

  /** Such as {@code time (inc)}, {@code max.time (inc)} or {@code laps.time}. */
  public String name() {
    return quantity.columnName(metric);
  }

  /** The name with its form spelled out, which is the same whichever form has the bare name. */
  @Internal
  public String spelledOut() {
    return Metric.baseName(name()) + (inclusive() ? " (inc)" : " (exc)");
  }

  public String unit() {
    return quantity.unit(metric);
  }

  public boolean inclusive() {
    return metric.inclusive() && quantity != Quantity.LAPS;
  }

  /** How rows that merge combine, or nothing if the column is plain or computed from others. */
  @Internal
  public Optional<Combine> combine() {
    if (quantity == Quantity.TOTAL) {
      return Optional.of(metric.combine());
    }
    return quantity.field(metric).map(field -> field.combine(metric.combine()));
  }

  /** Whether reductions and arithmetic apply to it, unlike statistics, parts and plain columns. */
  boolean isAmount() {
    return quantity == Quantity.VALUE || quantity == Quantity.LAPS || quantity == Quantity.TOTAL;
  }

  boolean isRatioPart() {
    return quantity == Quantity.NUMERATOR || quantity == Quantity.DENOMINATOR;
  }
}
