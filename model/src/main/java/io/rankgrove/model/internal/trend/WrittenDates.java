package io.rankgrove.model.internal.trend;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Finds dates in names and values, as people and scripts write them. No zone means UTC. */
final class WrittenDates {
  static final long NONE = Long.MIN_VALUE;

  private static final List<String> MONTHS =
      List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");
  private static final String YEAR = "(?<year>(?:19|20)\\d\\d)";
  private static final String DAY = "(?<day>\\d\\d?)";
  private static final String MONTH = "(?<month>\\d\\d?)";
  private static final String MONTH_NAME = "(?<month>" + String.join("|", MONTHS) + ")[a-z]{0,6}";
  private static final String CLOCK =
      "(?<hour>[01]\\d|2[0-3])[-:._h]?(?<minute>[0-5]\\d)(?:[-:._]?(?<second>[0-5]\\d)(?:\\.\\d++)?)?";
  private static final String ZONE = "(?: ?(?<zone>[-+](?:0\\d|1[0-4]):?[0-5]\\d))?";
  private static final String TIME = "(?:[-T_. /]?" + CLOCK + ZONE + ")?";

  private static final List<Pattern> UNAMBIGUOUS =
      List.of(
          date(YEAR + "[-_./]" + MONTH + "[-_./]" + DAY + TIME),
          date(YEAR + "(?<month>[01]\\d)(?<day>[0-3]\\d)" + TIME),
          // Caliper's file names.
          date("(?<year>\\d\\d)(?<month>[01]\\d)(?<day>[0-3]\\d)-(?=\\d{6}_)" + TIME),
          date(DAY + "[-_. ]{0,2}" + MONTH_NAME + "[-_., ]{0,2}" + YEAR + TIME),
          date(YEAR + "[-_./ ]?" + MONTH_NAME + "[-_./ ]?" + DAY + TIME),
          date(MONTH_NAME + "[-_. ]{0,2}" + DAY + "[-_., ]{1,2}" + YEAR + TIME),
          // What date(1) and git print.
          date(MONTH_NAME + " {1,2}" + DAY + " " + CLOCK + "(?: [a-z]{2,5}){0,2} " + YEAR + ZONE));
  private static final Pattern DAY_FIRST = date(DAY + "[-_./]" + MONTH + "[-_./]" + YEAR + TIME);
  private static final Pattern MONTH_FIRST = date(MONTH + "[-_./]" + DAY + "[-_./]" + YEAR + TIME);

  private WrittenDates() {}

  /**
   * The moment in each text, in milliseconds since the epoch, or {@link #NONE}. Whether 01/02/2026
   * has the day first is decided by which reading suits more texts, and then by which puts them
   * closer together.
   */
  static long[] in(List<String> texts) {
    return Stream.of(DAY_FIRST, MONTH_FIRST)
        .map(ambiguous -> texts.stream().mapToLong(text -> moment(text, ambiguous)).toArray())
        .min(
            Comparator.<long[]>comparingLong(moments -> -known(moments).count())
                .thenComparingLong(
                    moments -> known(moments).max().orElse(0) - known(moments).min().orElse(0)))
        .orElseThrow();
  }

  /** The text with a star for each date. */
  static String masked(String text) {
    String masked = text;
    for (Pattern pattern : spellings(DAY_FIRST)) {
      masked = pattern.matcher(masked).replaceAll("*");
    }
    return masked;
  }

  private static long moment(String text, Pattern ambiguous) {
    return spellings(ambiguous).stream()
        .map(pattern -> pattern.matcher(text))
        .filter(Matcher::find)
        .mapToLong(WrittenDates::moment)
        .filter(moment -> moment != NONE)
        .findFirst()
        .orElse(NONE);
  }

  private static long moment(Matcher found) {
    int year = number(found, "year");
    int monthByName = MONTHS.indexOf(found.group("month").toLowerCase(Locale.ROOT));
    try {
      return LocalDateTime.of(
              year < 100 ? 2000 + year : year,
              monthByName < 0 ? number(found, "month") : monthByName + 1,
              number(found, "day"),
              number(found, "hour"),
              number(found, "minute"),
              number(found, "second"))
          .toInstant(ZoneOffset.of(Objects.requireNonNullElse(found.group("zone"), "Z")))
          .toEpochMilli();
    } catch (DateTimeException e) {
      return NONE;
    }
  }

  private static List<Pattern> spellings(Pattern ambiguous) {
    return Stream.concat(UNAMBIGUOUS.stream(), Stream.of(ambiguous)).toList();
  }

  private static int number(Matcher found, String group) {
    return Integer.parseInt(Objects.requireNonNullElse(found.group(group), "0"));
  }

  private static LongStream known(long[] moments) {
    return Arrays.stream(moments).filter(moment -> moment != NONE);
  }

  private static Pattern date(String regex) {
    return Pattern.compile("(?i)(?<!\\d)" + regex + "(?!\\d)");
  }
}
