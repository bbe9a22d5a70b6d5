package io.rankgrove.model.query;

import com.google.re2j.Pattern;

/**
 * A value in a test.
 *
 * @param number NaN unless the text is a number without quotes
 */
record Literal(String text, double number) {
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(\\d+(\\.\\d*)?|\\.\\d+)([eE][-+]?\\d+)?");

  static Literal quoted(String text) {
    return new Literal(text, Double.NaN);
  }

  static Literal bare(String text) {
    return new Literal(text, numberOf(text));
  }

  /** The number that the whole text spells, or NaN. */
  static double numberOf(String text) {
    return NUMBER.matches(text) ? Double.parseDouble(text) : Double.NaN;
  }

  boolean isNumber() {
    return !Double.isNaN(number);
  }

  String describe() {
    return isNumber() ? "the number " + text : "the text '" + Cursor.excerpt(text) + "'";
  }
}
