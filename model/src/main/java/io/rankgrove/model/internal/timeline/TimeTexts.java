package io.rankgrove.model.internal.timeline;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time down to the nanosecond, as users type and read them. */
public final class TimeTexts {
  private static final MathContext DIGITS = new MathContext(4);
  private static final Pattern TYPED =
      Pattern.compile("(\\d{1,19}(?:\\.\\d{0,12})?|\\.\\d{1,12}) ?(\\p{L}*)");

  private record Unit(String symbol, long ns, String... alsoTyped) {}

  private static final List<Unit> UNITS =
      List.of(
          new Unit("d", 86_400_000_000_000L),
          new Unit("h", 3_600_000_000_000L),
          new Unit("min", 60_000_000_000L, "m"),
          new Unit("s", 1_000_000_000, ""),
          new Unit("ms", 1_000_000),
          new Unit("us", 1_000, "\u00b5s", "\u03bcs"),
          new Unit("ns", 1));

  private TimeTexts() {}

  /** Reads such as 250us, 1.5s or 5m. A bare number is seconds. */
  public static Optional<Long> parseNs(String text) {
    Matcher typed = TYPED.matcher(text.toLowerCase(Locale.ROOT));
    if (!typed.matches()) {
      return Optional.empty();
    }
    String symbol = typed.group(2);
    return UNITS.stream()
        .filter(unit -> unit.symbol.equals(symbol) || List.of(unit.alsoTyped).contains(symbol))
        .findFirst()
        .map(unit -> new BigDecimal(typed.group(1)).multiply(BigDecimal.valueOf(unit.ns)))
        .map(ns -> ns.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue());
  }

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
