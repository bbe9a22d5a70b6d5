package io.rankgrove.readers.internal;

import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/** Numbers as C prints them. */
public final class Decimals {
  private static final Pattern NOT_FINITE = Pattern.compile("(?i)[-+]?(nan|inf|infinity)");
  private static final int MOST_COUNT_DIGITS = 9;

  private Decimals() {}

  /** Nothing if the text is no number, and NaN if it is not a finite one. */
  public static OptionalDouble parse(String text) {
    // Java would also take a type's suffix, as in 1d.
    if (text.isEmpty() || !isDigit(text.charAt(text.length() - 1))) {
      return NOT_FINITE.matcher(text).matches()
          ? OptionalDouble.of(Double.NaN)
          : OptionalDouble.empty();
    }
    try {
      double number = Double.parseDouble(text);
      return OptionalDouble.of(Double.isFinite(number) ? number : Double.NaN);
    } catch (NumberFormatException e) {
      return OptionalDouble.empty();
    }
  }

  /** Nothing unless the text is a whole number from 0 to 999,999,999. */
  public static OptionalInt count(String text) {
    boolean isCount =
        !text.isEmpty()
            && text.length() <= MOST_COUNT_DIGITS
            && text.chars().allMatch(Decimals::isDigit);
    return isCount ? OptionalInt.of(Integer.parseInt(text)) : OptionalInt.empty();
  }

  private static boolean isDigit(int character) {
    return character >= '0' && character <= '9';
  }
}
