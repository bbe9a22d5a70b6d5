package io.rankgrove.views.option;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.BadInputException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as users type and read them. */
public final class Durations {
  private static final Pattern TYPED = Pattern.compile("(\\d{1,5}(?:\\.\\d+)?) ?(ms|s|m|h|d|)");
  private static final Map<String, Long> UNIT_MS =
      Map.of("ms", 1L, "", 1_000L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);

  private Durations() {}

  /** Reads such as 500ms, 30s, 5m, 1.5h or 2d. A bare number is seconds. */
  public static Duration parse(String text) {
    Matcher typed = TYPED.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!typed.matches()) {
      throw new BadInputException(
          "'" + text + "' is not a length of time such as 500ms, 30s, 5m, 2h or 1d");
    }
    long unitMs = requireNonNull(UNIT_MS.get(typed.group(2)));
    return Duration.ofMillis(Math.round(Double.parseDouble(typed.group(1)) * unitMs));
  }

  /** As a plain number of seconds, to the millisecond. */
  public static String inSeconds(Duration duration) {
    return BigDecimal.valueOf(duration.toMillis(), 3).stripTrailingZeros().toPlainString();
  }

  /** Rounded down, in the largest unit of which it has at least two, else in seconds. */
  public static String describe(Duration duration) {
    long ms = duration.toMillis();
    for (String unit : List.of("d", "h", "m")) {
      long count = ms / requireNonNull(UNIT_MS.get(unit));
      if (count >= 2) {
        return count + unit;
      }
    }
    return ms > 0 && ms < 1_000 ? ms + "ms" : duration.toSeconds() + "s";
  }
}
