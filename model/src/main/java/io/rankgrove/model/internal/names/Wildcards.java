package io.rankgrove.model.internal.names;

import com.google.re2j.Pattern;
import java.util.function.Predicate;

/** Patterns in which {@code *} is any text and {@code ?} any one character. */
public final class Wildcards {
  private Wildcards() {}

  public static boolean isPattern(String text) {
    return text.contains("*") || text.contains("?");
  }

  public static Predicate<String> matching(String pattern) {
    if (!isPattern(pattern)) {
      return pattern::equals;
    }
    // These are tried on every job of a server, where a regular expression takes most of the time.
    String head = pattern.substring(0, pattern.length() - 1);
    if (pattern.endsWith("*") && !isPattern(head)) {
      return text -> text.startsWith(head);
    }
    String tail = pattern.substring(1);
    if (pattern.startsWith("*") && !isPattern(tail)) {
      return text -> text.endsWith(tail);
    }
    String regex = Pattern.quote(pattern).replace("\\*", ".*").replace("\\?", ".");
    return Pattern.compile(regex, Pattern.DOTALL)::matches;
  }
}
