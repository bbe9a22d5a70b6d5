package io.rankgrove.model.query;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Reads the symbols, keywords and values of a query's text, and words its syntax errors. */
final class Cursor {
  private static final int MAX_NESTING = 64;
  private static final int EXCERPT_LENGTH = 24;

  /** Chat and word processors make quotes curly. */
  private static final String QUOTES = "\"'`“‘";

  private static final String CLOSING_QUOTES = "\"'`”’";
  private static final String VALUE_ENDS = QUOTES + "()[]{},&|<>=!";
  private static final String JSON_ESCAPES = "bfnrt/";
  private static final String JSON_ESCAPED = "\b\f\n\r\t/";

  private final String text;
  private final String what;
  private int at;
  private int nesting;
  private boolean jsonEscapes;

  /** {@code what} is the text's name in errors. */
  Cursor(String text, String what) {
    this.text = text;
    this.what = what;
  }

  /** From here on, strings have JSON's escapes besides those of quotes and the backslash. */
  void readJsonEscapes() {
    jsonEscapes = true;
  }

  /** The index of the next character that is not blank. */
  int position() {
    while (at < text.length() && isBlank(text.charAt(at))) {
      at++;
    }
    return at;
  }

  boolean atEnd() {
    return position() == text.length();
  }

  /** Reads these symbols or keywords, in any letter case, if all of them are next. */
  boolean accept(String... tokens) {
    int start = at;
    for (String token : tokens) {
      int end = position() + token.length();
      if (!text.regionMatches(true, at, token, 0, token.length())
          || (isWordPart(end - 1) && isWordPart(end))) {
        at = start;
        return false;
      }
      at = end;
    }
    return true;
  }

  /** Runs a test that may read on, and goes back to where it started. */
  boolean sees(BooleanSupplier test) {
    int start = at;
    boolean seen = test.getAsBoolean();
    at = start;
    return seen;
  }

  boolean sees(String... tokens) {
    return sees(() -> accept(tokens));
  }

  boolean seesQuote() {
    return !atEnd() && QUOTES.indexOf(text.charAt(at)) >= 0;
  }

  void expect(String token) {
    if (!accept(token)) {
      throw expected("'" + token + "'");
    }
  }

  void expectEnd() {
    if (!atEnd()) {
      throw expected("AND, OR or the end");
    }
  }

  /** Reads letters, digits and underscores; the result is empty if none is next. */
  String word() {
    int start = position();
    while (isWordPart(at)) {
      at++;
    }
    return text.substring(start, at);
  }

  /** Reads text in quotes, or a number or a word without them. */
  Literal value(String wanted) {
    if (seesQuote()) {
      return Literal.quoted(quoted());
    }
    int start = at;
    while (at < text.length()
        && !isBlank(text.charAt(at))
        && VALUE_ENDS.indexOf(text.charAt(at)) < 0) {
      at++;
    }
    if (at == start) {
      throw expected(wanted);
    }
    return Literal.bare(text.substring(start, at));
  }

  /** Reads a name, which needs no quotes even for spaces and parentheses if {@code ends} allows. */
  String name(BooleanSupplier ends) {
    if (seesQuote()) {
      return quoted();
    }
    int start = at;
    int open = 0;
    while (at < text.length() && "<>=!{}&|\"'".indexOf(text.charAt(at)) < 0) {
      char next = text.charAt(at);
      open += next == '(' ? 1 : next == ')' ? -1 : 0;
      if (open < 0 || (open == 0 && isBlank(next) && !isBlank(text.charAt(at - 1)) && sees(ends))) {
        break;
      }
      at++;
    }
    if (at == start) {
      throw expected("the name of a column");
    }
    while (isBlank(text.charAt(at - 1))) {
      at--;
    }
    return text.substring(start, at);
  }

  /** Reads items with commas between them, up to and including the closing symbol. */
  <T> List<T> items(String closing, Supplier<T> item) {
    List<T> items = new ArrayList<>();
    while (!accept(closing)) {
      items.add(item.get());
      if (!accept(",") && !sees(closing)) {
        throw expected("',' or '" + closing + "'");
      }
    }
    return items;
  }

  /** Every recursion of a parser goes through here, which bounds it. */
  <T> T nested(Supplier<T> inner) {
    if (++nesting > MAX_NESTING) {
      throw errorAt(position(), "it is nested more than " + MAX_NESTING + " deep");
    }
    T result = inner.get();
    nesting--;
    return result;
  }

  QuerySyntaxException expected(String wanted) {
    return errorAt(position(), "expected " + wanted);
  }

  QuerySyntaxException errorAt(int offset, String problem) {
    long line = 1 + text.chars().limit(offset).filter(c -> c == '\n').count();
    int column = 1 + text.codePointCount(text.lastIndexOf('\n', offset - 1) + 1, offset);
    String place = (line > 1 ? "line " + line + ", " : "") + "column " + column;
    return new QuerySyntaxException(
        String.format(
            "cannot read the %s at %s, %s: %s",
            what,
            place,
            offset == text.length()
                ? "its end"
                : "before '" + excerpt(text.substring(offset)) + "'",
            problem),
        offset,
        place);
  }

  /** The start of a user's text, fit for one line of an error. */
  static String excerpt(String text) {
    StringBuilder start = new StringBuilder();
    text.codePoints()
        .limit(EXCERPT_LENGTH)
        .forEach(c -> start.appendCodePoint(Character.isISOControl(c) ? ' ' : c));
    return start.length() < text.length() ? start + "..." : start.toString();
  }

  private String quoted() {
    int start = at;
    char quote = CLOSING_QUOTES.charAt(QUOTES.indexOf(text.charAt(at++)));
    StringBuilder value = new StringBuilder();
    while (at < text.length()) {
      char next = text.charAt(at++);
      if (next == quote) {
        return value.toString();
      }
      value.append(next == '\\' && at < text.length() ? escaped() : next);
    }
    throw errorAt(start, "this quote is never closed");
  }

  /** A backslash that starts no escape stays, so that patterns such as {@code \d} read as typed. */
  private char escaped() {
    char next = text.charAt(at);
    if (next == '\\' || QUOTES.indexOf(next) >= 0) {
      return text.charAt(at++);
    }
    if (jsonEscapes && JSON_ESCAPES.indexOf(next) >= 0) {
      return JSON_ESCAPED.charAt(JSON_ESCAPES.indexOf(text.charAt(at++)));
    }
    String code = text.substring(at, Math.min(at + 5, text.length()));
    if (jsonEscapes && code.matches("u\\p{XDigit}{4}")) {
      at += code.length();
      return (char) Integer.parseInt(code.substring(1), 16);
    }
    return '\\';
  }

  private boolean isWordPart(int index) {
    return index < text.length()
        && (Character.isLetterOrDigit(text.charAt(index)) || text.charAt(index) == '_');
  }

  /** Pasted text may carry a byte order mark or spaces that do not break. */
  private static boolean isBlank(char c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\uFEFF';
  }
}
