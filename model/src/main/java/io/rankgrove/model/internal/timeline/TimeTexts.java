package io.rankgrove.model.internal.timeline;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;

/** Lengths of time down to the nanosecond, as users read them. */
public final class TimeTexts {
  private static final MathContext DIGITS = new MathContext(4);

  private record Unit(String symbol, long ns) {}

  private static final List<Unit> UNITS =
      List.of(
          new Unit("d", 86_400_000_000_000L),
          new Unit("h", 3_600_000_000_000L),
          new Unit("min", 60_000_000_000L),
          new Unit("s", 1_000_000_000),
          new Unit("ms", 1_000_000),
          new Unit("us", 1_000),
          new Unit("ns", 1));

  private TimeTexts() {}

  /** To four digits, in the largest unit that it reaches; minutes and longer only from two up. */
  public static String describe(double ns) {
    for (Unit unit : UNITS) {
      if (ns >= (unit.ns > 1e9 ? 2.0 : 1.0) * (double) unit.ns) {
        BigDecimal count = new BigDecimal(ns / (double) unit.ns).round(DIGITS);
        return count.stripTrailingZeros().toPlainString() + " " + unit.symbol;
      }
    }
    return "0";
  }
}
