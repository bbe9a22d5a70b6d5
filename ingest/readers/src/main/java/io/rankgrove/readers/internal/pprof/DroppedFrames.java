package io.rankgrove.readers.internal.pprof;

import com.google.re2j.PatternSyntaxException;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.query.Patterns;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The functions that a profile wants hidden, such as the inside of its allocator. */
final class DroppedFrames {
  /** Where the arguments of a C++ name start. */
  private static final Pattern ARGUMENTS =
      Pattern.compile("(?<!operator)\\((?!anonymous namespace\\))");

  private DroppedFrames() {}

  /** Whether a name, without its arguments, matches {@code drop} whole and {@code keep} not. */
  static Predicate<String> of(String drop, String keep) {
    if (drop.isEmpty()) {
      return name -> false;
    }
    Predicate<String> dropped =
        matcher(drop, "drop_frames").and(matcher(keep, "keep_frames").negate());
    return name -> {
      String bare = ARGUMENTS.split(name, 2)[0];
      return !bare.isEmpty() && dropped.test(bare.startsWith(".") ? bare.substring(1) : bare);
    };
  }

  private static Predicate<String> matcher(String pattern, String field) {
    if (Patterns.isTooLarge(pattern)) {
      throw new BadInputException("the pattern of " + field + " is too large");
    }
    try {
      return com.google.re2j.Pattern.compile(pattern)::matches;
    } catch (PatternSyntaxException e) {
      throw new BadInputException(
          "the pattern of " + field + " is faulty: " + e.getDescription(), e);
    }
  }
}
