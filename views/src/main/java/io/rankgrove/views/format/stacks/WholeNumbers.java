package io.rankgrove.views.format.stacks;

import io.rankgrove.model.internal.tree.Units;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.stream.Stream;

/** Scales values by a power of 1,000, for formats that take only whole numbers. */
public final class WholeNumbers {
  /** A total that is scaled to this has six digits left for a path with a thousandth of it. */
  private static final double FINE_TOTAL = 1e9;

  private static final int MOST_DIGITS = 18;

  private WholeNumbers() {}

  /** By how many digits to shift values, none of them negative, so that little is rounded off. */
  public static int digitsFor(double[] values) {
    double total = Arrays.stream(values).sum();
    int digits = 0;
    while (digits < MOST_DIGITS
        && total * Math.pow(10, digits) < FINE_TOTAL
        && !areWhole(values, digits)) {
      digits += 3;
    }
    return digits;
  }

  /** The unit of values that were shifted by these digits. */
  public static String unitOf(String unit, int digits) {
    if (digits == 0 && !unit.isBlank()) {
      return unit;
    }
    double factor = Math.pow(10, digits);
    return Stream.of("ms", "us", "ns", "ps", "MB", "kB", "B")
        .filter(
            to -> !unit.isBlank() && Math.abs(Units.factor(unit, to).orElse(0) / factor - 1) < 1e-9)
        .findFirst()
        .orElse((BigDecimal.ONE.movePointLeft(digits).toPlainString() + " " + unit).strip());
  }

  private static boolean areWhole(double[] values, int digits) {
    return Arrays.stream(values)
        .allMatch(
            value ->
                value == Math.rint(value)
                    || BigDecimal.valueOf(value).stripTrailingZeros().scale() <= digits);
  }
}
