package io.rankgrove.views.format;

import io.rankgrove.model.internal.tree.Units;
import io.rankgrove.views.text.Text;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleFunction;

/**
 * Writes a tree's numbers. Where fixed decimals would be hard to read, each has four digits and a
 * unit of its own, so the column keeps the unit that conditions and colour ranges use.
 */
final class ReadableNumbers {
  private static final double LEAST_PLAIN = 0.01;
  private static final double LEAST_TOO_LARGE = 10_000;
  private static final int DIGITS = 4;
  private static final List<List<String>> LADDERS =
      List.of(List.of("ns", "us", "ms", "s"), List.of("B", "KiB", "MiB", "GiB", "TiB"));

  private final DecimalFormat grouped =
      new DecimalFormat("#,##0.###", DecimalFormatSymbols.getInstance(Locale.ROOT));
  private final List<String> units;
  private final double[] factors;

  private ReadableNumbers(String unit) {
    units =
        LADDERS.stream()
            .filter(ladder -> !unit.isBlank() && Units.factor(unit, ladder.get(0)).isPresent())
            .findFirst()
            .orElse(List.of(""));
    factors = units.stream().mapToDouble(to -> Units.factor(unit, to).orElseThrow()).toArray();
  }

  /** For numbers of a unit whose largest has this size. */
  static DoubleFunction<String> of(String unit, double largest, Style style) {
    ReadableNumbers numbers = new ReadableNumbers(unit);
    boolean isTooSmall = largest > 0 && largest < LEAST_PLAIN && numbers.units.size() > 1;
    return style.precision().isEmpty() && (largest >= LEAST_TOO_LARGE || isTooSmall)
        ? numbers::write
        : value -> Text.rounded(value, style.decimals());
  }

  private String write(double value) {
    if (value == 0 || !Double.isFinite(value * factors[0])) {
      return Text.rounded(value, 0);
    }
    int step = units.size() - 1;
    while (step > 0 && rounded(value * factors[step]).abs().compareTo(BigDecimal.ONE) < 0) {
      step--;
    }
    return grouped.format(rounded(value * factors[step])) + units.get(step);
  }

  /** Whole digits are never rounded away. */
  private static BigDecimal rounded(double value) {
    BigDecimal exact = BigDecimal.valueOf(value);
    return exact.precision() - exact.scale() >= DIGITS
        ? exact.setScale(0, RoundingMode.HALF_EVEN)
        : exact.round(new MathContext(DIGITS, RoundingMode.HALF_EVEN));
  }
}
