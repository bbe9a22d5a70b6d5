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
    // A pattern is tried on every job of a server, where a regular expression takes most of the
    // time.
    String literal = pattern.replaceAll("^\\*|\\*\\z", "");
    if (!isPattern(literal)) {
      if (!pattern.startsWith("*")) {
        return text -> text.startsWith(literal);
      }
      return pattern.endsWith("*")
          ? text -> text.contains(literal)
          : text -> text.endsWith(literal);
    }
    String regex = Pattern.quote(pattern).replace("\\*", ".*").replace("\\?", ".");
    return Pattern.compile(regex, Pattern.DOTALL)::matches;
  }
}
