package io.rankgrove.views.format.timemory;

import io.rankgrove.model.Metric;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.ColumnInfo;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Quantity;
import io.rankgrove.readers.internal.timemory.Component.Part;
import java.util.EnumMap;
import java.util.Map;

/** The columns of a frame that hold one part of a component. */
final class PartColumns {
  /** Scaling a whole number to its unit and back, and adding such, errs by less than this share. */
  private static final double ROUNDING_ERROR = 1e-14;

  private final Part part;
  private final Map<Quantity, Column> own;
  private final Map<Quantity, Column> difference;

  PartColumns(GraphFrame frame, Part part) {
    this.part = part;
    own = columnsOf(frame, part.metric());
    difference = columnsOf(frame, part.difference());
  }

  boolean hasValues() {
    return part.metric().ratio() ? hasRatioParts(own) : own.containsKey(Quantity.VALUE);
  }

  /** Arithmetic and most reductions leave a ratio without its two parts. */
  static boolean hasRatioParts(GraphFrame frame, Metric metric) {
    return hasRatioParts(columnsOf(frame, metric));
  }

  void read(int row, RecordTotals into) {
    readRaw(own, row, into.accum);
    readRaw(difference, row, into.difference);
    double count = get(own, Quantity.COUNT, row);
    double laps = get(own, Quantity.LAPS, row);
    if (count > 0) {
      into.count = count;
      into.sum[part.position()] = get(own, Quantity.SUM, row);
      into.sqr[part.position()] = get(own, Quantity.SUM_OF_SQUARES, row);
      into.min[part.position()] = get(own, Quantity.MIN, row);
      into.max[part.position()] = get(own, Quantity.MAX, row);
    }
    into.laps = Math.max(into.laps, Double.isNaN(laps) ? into.count : laps);
  }

  private void readRaw(Map<Quantity, Column> columns, int row, double[] into) {
    Column values = columns.get(Quantity.VALUE);
    if (part.metric().ratio()) {
      into[part.item()] = get(columns, Quantity.NUMERATOR, row);
      into[part.item() + 1] = get(columns, Quantity.DENOMINATOR, row);
    } else if (values != null) {
      double raw = get(columns, Quantity.VALUE, row) * part.metric().scale();
      double whole = Math.rint(raw);
      into[part.item()] = Math.abs(raw - whole) <= Math.abs(raw) * ROUNDING_ERROR ? whole : raw;
    }
  }

  private static boolean hasRatioParts(Map<Quantity, Column> columns) {
    return columns.containsKey(Quantity.NUMERATOR) && columns.containsKey(Quantity.DENOMINATOR);
  }

  private static double get(Map<Quantity, Column> columns, Quantity quantity, int row) {
    Column column = columns.get(quantity);
    return column != null && Double.isFinite(column.get(row)) ? column.get(row) : Double.NaN;
  }

  private static Map<Quantity, Column> columnsOf(GraphFrame frame, Metric metric) {
    Map<Quantity, Column> columns = new EnumMap<>(Quantity.class);
    for (Quantity quantity : Quantity.values()) {
      frame
          .findColumn(new ColumnInfo(metric, quantity).name())
          .ifPresent(column -> columns.put(quantity, column));
    }
    return columns;
  }
}
