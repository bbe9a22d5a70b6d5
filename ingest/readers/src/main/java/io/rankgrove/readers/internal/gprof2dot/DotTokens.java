package io.rankgrove.readers.internal.gprof2dot;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Message;
import io.rankgrove.readers.internal.ReadErrors;
import java.io.IOException;
import java.io.Reader;

/** The words of the DOT language, one at a time, without white space and comments. */
final class DotTokens {
  private static final int END = -1;

  private final Reader text;
  private final Limits limits;
  private final StringBuilder word = new StringBuilder();
  private int next;
  private long line = 1;
  private long wordLine = 1;
  private boolean quoted;
  private boolean identifier;

  DotTokens(Reader text, Limits limits) throws IOException {
    this.text = text;
    this.limits = limits;
    next = text.read();
    advance();
  }

  boolean atEnd() {
    return !quoted && word.isEmpty();
  }

  /** Moves on if the current word is this sign or keyword. */
  boolean skip(String keyword) throws IOException {
    boolean found = !quoted && keyword.equalsIgnoreCase(word.toString());
    if (found) {
      advance();
    }
    return found;
  }

  void expect(String keyword) throws IOException {
    if (!skip(keyword)) {
      throw unexpected("'" + keyword + "'");
    }
  }

  /** Takes a name, a number or a string, whose escapes are resolved. */
  String identifier() throws IOException {
    if (!identifier) {
      throw unexpected("a name");
    }
    String found = word.toString();
    advance();
    return found;
  }

  BadInputException unexpected(String wanted) {
    return problem(
        atEnd() ? ReadErrors.CUT_SHORT : "expected %s, not '%.40s'".formatted(wanted, word));
  }

  private BadInputException problem(String cause) {
    return ReadErrors.at("line " + wordLine, cause);
  }

  private void advance() throws IOException {
    skipBlanks();
    word.setLength(0);
    wordLine = line;
    quoted = next == '"';
    identifier = quoted || isInWord(next);
    if (quoted) {
      readString();
    } else if (next != END) {
      append(take());
      if (word.charAt(0) == '-' && next == '>') {
        append(take());
        return;
      }
      identifier |= word.charAt(0) == '-' && isInWord(next);
      while (identifier && isInWord(next)) {
        append(take());
      }
    }
  }

  private void readString() throws IOException {
    take();
    for (int c = take(); c != '"'; c = take()) {
      if (c != '\\') {
        append(c);
        continue;
      }
      int escaped = take();
      switch (escaped) {
        case 'n' -> append('\n');
        case 't' -> append('\t');
        // Graphviz breaks long strings with a backslash before the end of the line.
        case '\r' -> take();
        case '\n' -> {}
        default -> append(escaped);
      }
    }
  }

  private void skipBlanks() throws IOException {
    while (Character.isWhitespace(next) || next == '#' || next == '/') {
      int c = take();
      if (c == '/' && next == '*') {
        take();
        while (take() != '*' || next != '/') {}
        take();
      } else if (!Character.isWhitespace(c)) {
        while (next != '\n' && next != END) {
          take();
        }
      }
    }
  }

  private void append(int c) {
    if (word.length() >= limits.get(Limit.LABEL_BYTES)) {
      throw ReadErrors.at(
          "line " + wordLine,
          new BadInputException(
              Message.of("a string has no end, or is past %s", Message.limit(Limit.LABEL_BYTES))));
    }
    word.append((char) c);
  }

  private int take() throws IOException {
    int taken = next;
    if (taken == END) {
      throw problem(ReadErrors.CUT_SHORT);
    }
    line += taken == '\n' ? 1 : 0;
    next = text.read();
    return taken;
  }

  private static boolean isInWord(int c) {
    return c >= 0x80 || c == '_' || c == '.' || Character.isLetterOrDigit(c);
  }
}
