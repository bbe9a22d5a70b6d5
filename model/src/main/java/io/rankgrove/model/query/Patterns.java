package io.rankgrove.model.query;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.rankgrove.model.Internal;
import java.util.ArrayDeque;
import java.util.Deque;

/** Compiles users' regular expressions, which RE2/J then matches in linear time. */
@Internal
public final class Patterns {
  /** RE2/J writes counted repeats out, without a limit of its own, and recurses over the result. */
  private static final int MAX_SIZE = 2_000;

  /** Plain letters cost no recursion, and a long list of names is mostly those. */
  private static final double LETTER_SIZE = 0.05;

  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)\\{(?:\\d+,)?(\\d+),?\\}|\\\\Q.*?(?:\\\\E|$)|\\\\x\\{\\w*\\}|\\\\.|\\[\\^?\\]?(?:\\[:\\^?\\w+:\\]|\\\\.|[^\\]\\\\])*\\]|.");

  private Patterns() {}

  /** Whether compiling it could exhaust the stack or the heap. */
  public static boolean isTooLarge(String pattern) {
    return writtenOutSize(pattern) > MAX_SIZE;
  }

  /** {@code offset} is where the pattern stands in the cursor's text. */
  static Pattern compile(String pattern, Cursor cursor, int offset) {
    if (isTooLarge(pattern)) {
      throw cursor.errorAt(
          offset,
          "with its repeats written out the pattern has over " + MAX_SIZE + " parts; simplify it");
    }
    try {
      return Pattern.compile(pattern);
    } catch (PatternSyntaxException e) {
      throw cursor.errorAt(offset, "the pattern is not RE2 syntax: " + e.getDescription());
    }
  }

  /** The number of parts once counted repeats are written out, or some number past the limit. */
  private static double writtenOutSize(String pattern) {
    Deque<Double> groupStarts = new ArrayDeque<>();
    double size = 0;
    double lastPart = 0;
    for (Matcher token = TOKEN.matcher(pattern); size <= MAX_SIZE && token.find(); ) {
      if (token.group(1) != null) {
        double copies = Math.max(1, Double.parseDouble(token.group(1)));
        size += lastPart * (copies - 1);
        lastPart *= copies;
      } else if (token.group().equals("(")) {
        groupStarts.push(size++);
      } else if (token.group().equals(")") && !groupStarts.isEmpty()) {
        lastPart = size - groupStarts.pop();
      } else {
        lastPart = 1;
        size += Character.isLetterOrDigit(token.group().charAt(0)) ? LETTER_SIZE : 1;
      }
    }
    return size;
  }
}
