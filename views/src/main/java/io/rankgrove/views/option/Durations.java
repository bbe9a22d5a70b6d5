package io.rankgrove.views.option;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as users type and read them. */
public final class Durations {
  /** What a message says that a text should have been. */
  public static final String EXPECTED = "a length of time such as 500ms, 30s, 5m, 2h or 1d";

  private static final Pattern TYPED =
      Pattern.compile("(\\d{1,19}(?:\\.\\d{0,12})?|\\.\\d{1,12}) ?(\\p{L}*)");
  private static final Map<String, TimeUnit> UNITS =
      Map.of(
          "ns",
          TimeUnit.NANOSECONDS,
          "us",
          TimeUnit.MICROSECONDS,
          "\u00b5s",
          TimeUnit.MICROSECONDS,
          "\u03bcs",
          TimeUnit.MICROSECONDS,
          "ms",
          TimeUnit.MILLISECONDS,
          "s",
          TimeUnit.SECONDS,
          "m",
          TimeUnit.MINUTES,
          "min",
          TimeUnit.MINUTES,
          "h",
          TimeUnit.HOURS,
          "d",
          TimeUnit.DAYS);

  private Durations() {}

  /** Reads such as 250us, 30s, 5m, 5min or 1.5h. A bare number is seconds. */
  public static Optional<Duration> parse(String text) {
    Matcher typed = TYPED.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!typed.matches()) {
      return Optional.empty();
    }
    return Optional.ofNullable(UNITS.get(typed.group(2).isEmpty() ? "s" : typed.group(2)))
        .map(unit -> new BigDecimal(typed.group(1)).multiply(BigDecimal.valueOf(unit.toNanos(1))))
        .map(ns -> Duration.ofNanos(ns.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue()));
  }

  /** As a plain number of seconds, to the millisecond. */
  public static String inSeconds(Duration duration) {
    return BigDecimal.valueOf(duration.toMillis(), 3).stripTrailingZeros().toPlainString();
  }

  /** Rounded down, in the largest unit of which it has at least two, else in seconds. */
  public static String describe(Duration duration) {
    long ms = duration.toMillis();
    for (String unit : List.of("d", "h", "m")) {
      long count = ms / requireNonNull(UNITS.get(unit)).toMillis(1);
      if (count >= 2) {
        return count + unit;
      }
    }
    return ms > 0 && ms < 1_000 ? ms + "ms" : duration.toSeconds() + "s";
  }
}
