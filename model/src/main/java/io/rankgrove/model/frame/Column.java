package io.rankgrove.model.frame;

import io.rankgrove.model.Internal;
import java.util.BitSet;
import java.util.function.DoublePredicate;

/** A number for each row of a frame; NaN where there is none. Immutable. */
public final class Column {
  private final ColumnInfo info;
  private final double[] values;

  /** Takes ownership of the array. */
  @Internal
  public Column(ColumnInfo info, double[] values) {
    this.info = info;
    this.values = values;
  }

  public ColumnInfo info() {
    return info;
  }

  public String name() {
    return info.name();
  }

  public double get(int row) {
    return values[row];
  }

  /** The rows whose number passes a test. */
  @Internal
  public BitSet where(DoublePredicate test) {
    return Bits.where(values.length, row -> test.test(values[row]));
  }

  /** The array itself, which frames share and nobody may change. */
  double[] values() {
    return values;
  }
}
