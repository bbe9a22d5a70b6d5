package io.rankgrove.views.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Pattern;

/** Numbers and users' text as they are written into the formats that are not JSON. */
public final class Text {
  private static final Pattern CONTROL =
      Pattern.compile("[\\p{Cc}\\u2028\\u2029\\u202a-\\u202e\\u2066-\\u2069]");
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",\r\n]");
  private static final String FORMULA_STARTS = "=+-@\t\r";
  private static final int BUFFER_CHARS = 1 << 16;

  private Text() {}

  /** The text without what would break a line or steer a terminal. */
  public static String printable(String text) {
    return CONTROL.matcher(text).replaceAll("?");
  }

  /** A CSV field that a spreadsheet takes as text, never as a formula. */
  public static String csvField(String text) {
    String inert =
        !text.isEmpty() && FORMULA_STARTS.indexOf(text.charAt(0)) >= 0 ? "'" + text : text;
    return NEEDS_QUOTES.matcher(inert).find() ? '"' + inert.replace("\"", "\"\"") + '"' : inert;
  }

  /** A number with this many decimals. */
  public static String rounded(double value, int decimals) {
    return Double.isFinite(value)
        ? new BigDecimal(value).setScale(decimals, RoundingMode.HALF_EVEN).toPlainString()
        : notFinite(value);
  }

  /** A number that reads back as the same double, without an exponent. */
  public static String exact(double value) {
    return Double.isFinite(value)
        ? BigDecimal.valueOf(value).stripTrailingZeros().toPlainString()
        : notFinite(value);
  }

  /** UTF-8 onto a stream. The caller flushes it and leaves it open. */
  public static Writer writer(OutputStream out) {
    return new BufferedWriter(new OutputStreamWriter(out, UTF_8), BUFFER_CHARS);
  }

  private static String notFinite(double value) {
    if (Double.isNaN(value)) {
      return "nan";
    }
    return value > 0 ? "inf" : "-inf";
  }
}
