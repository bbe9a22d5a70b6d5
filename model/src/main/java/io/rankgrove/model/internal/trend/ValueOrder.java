package io.rankgrove.model.internal.trend;

import io.rankgrove.model.scaling.internal.NumberTexts;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Orders the values of a key as what all of them are: numbers, dates, or versions and names. */
final class ValueOrder {
  private static final Pattern PIECE = Pattern.compile("\\d+|\\p{L}+");
  private static final Pattern PREFIX_V = Pattern.compile("^v(?=\\d)");
  private static final Pattern SIZE = Pattern.compile("(?i)(.*\\d) ?([kmgt])(i?b)?");
  private static final Pattern VERSION_KEY =
      Pattern.compile("(?i)(?<![a-z])(version|ver|release|tag)(?![a-z])");
  private static final Pattern VERSION = Pattern.compile("\\d+(\\.(0|[1-9]\\d*))?");
  private static final List<String> BEFORE_A_RELEASE =
      List.of("snapshot", "dev", "alpha", "a", "beta", "b", "pre", "rc");

  private ValueOrder() {}

  /** Compares positions in the list. */
  static Comparator<Integer> of(String key, List<String> values) {
    double[] numbers = values.stream().mapToDouble(ValueOrder::number).toArray();
    long[] dates = WrittenDates.in(values);
    if (Arrays.stream(dates).noneMatch(date -> date == WrittenDates.NONE)) {
      return Comparator.<Integer>comparingLong(at -> dates[at]).thenComparing(natural(values));
    }
    return Arrays.stream(numbers).anyMatch(Double::isNaN) || areVersions(key, values)
        ? natural(values)
        : Comparator.comparingDouble(at -> numbers[at]);
  }

  /** Compares positions by their words and whole numbers: 1.9, 1.10-rc1, 1.10, 1.10.1. */
  static Comparator<Integer> natural(List<String> values) {
    List<String[]> keys = values.stream().map(ValueOrder::sortKey).toList();
    return (one, other) -> Arrays.compare(keys.get(one), keys.get(other));
  }

  /** Nobody writes the number 1.10 beside 1.9. */
  private static boolean areVersions(String key, List<String> values) {
    return values.stream().allMatch(VERSION.asMatchPredicate())
        && (VERSION_KEY.matcher(key).find()
            || (values.stream().anyMatch(value -> value.matches("\\d+\\.\\d+0"))
                && values.stream().anyMatch(value -> value.matches("\\d+\\.\\d"))));
  }

  /** Sizes such as 64k count too. NaN for other text. */
  private static double number(String text) {
    Matcher size = SIZE.matcher(text);
    if (!size.matches()) {
      return NumberTexts.parse(text).orElse(Double.NaN);
    }
    int power = 1 + "kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT));
    return NumberTexts.parse(size.group(1)).orElse(Double.NaN) * Math.pow(1024, power);
  }

  /** A piece's first character puts prereleases before the end, and that before all others. */
  private static String[] sortKey(String value) {
    String plain = PREFIX_V.matcher(value.toLowerCase(Locale.ROOT)).replaceFirst("");
    List<String> pieces = PIECE.matcher(plain).results().map(MatchResult::group).toList();
    return IntStream.rangeClosed(0, pieces.size())
        .mapToObj(at -> at == pieces.size() ? "1" : sortKey(pieces.get(at), at == 0))
        .toArray(String[]::new);
  }

  private static String sortKey(String piece, boolean isFirst) {
    if (Character.isDigit(piece.charAt(0))) {
      String digits = piece.replaceFirst("^0+", "");
      return "3" + (char) digits.length() + digits;
    }
    int prerelease = isFirst ? -1 : BEFORE_A_RELEASE.indexOf(piece);
    return prerelease < 0 ? "2" + piece : "0" + prerelease;
  }
}
