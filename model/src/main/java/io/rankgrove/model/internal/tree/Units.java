package io.rankgrove.model.internal.tree;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Metric;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.regex.Pattern;

/** Converts between units of time, of bytes and rates of them, and refuses all other pairs. */
public final class Units {
  /** A unit as a multiple of the base unit of its kind. */
  private record Size(String kind, double multiple) {}

  /** Mb may be megabits, so a small b after a capital is not read as bytes. */
  private static final Pattern MAYBE_BITS = Pattern.compile("[A-Z]i?b");

  private static final Map<String, Size> KNOWN = known();

  private Units() {}

  /**
   * What to multiply a value in one unit by to have it in another, if they can be converted. An
   * empty unit is not stated, and is taken to be the other one.
   */
  public static OptionalDouble factor(String from, String to) {
    if (from.isBlank() || to.isBlank()) {
      return OptionalDouble.of(1);
    }
    Size source = sizeOf(from);
    Size target = sizeOf(to);
    return source.kind().equals(target.kind())
        ? OptionalDouble.of(source.multiple() / target.multiple())
        : OptionalDouble.empty();
  }

  /**
   * What to multiply one metric's values by to have them in the other's unit.
   *
   * @throws BadInputException if the units cannot be converted
   */
  public static double factor(Metric from, Metric to) {
    return factor(from.unit(), to.unit())
        .orElseThrow(
            () ->
                new BadInputException(
                    String.format(
                        "'%s' is measured in %s on one side and in %s on the other, which cannot"
                            + " be converted; choose another metric, or measure both alike",
                        to.name(), to.unit(), from.unit())));
  }

  private static Size sizeOf(String unit) {
    int slash = unit.indexOf('/');
    if (slash < 0) {
      return simple(unit);
    }
    Size amount = simple(unit.substring(0, slash));
    Size per = simple(unit.substring(slash + 1));
    return new Size(amount.kind() + "/" + per.kind(), amount.multiple() / per.multiple());
  }

  private static Size simple(String unit) {
    String name = unit.strip();
    String key = MAYBE_BITS.matcher(name).matches() ? name : name.toLowerCase(Locale.ROOT);
    return KNOWN.getOrDefault(key, new Size(key, 1));
  }

  private static Map<String, Size> known() {
    Map<String, Size> sizes = new HashMap<>();
    time(sizes, 1e-3, "ps", "psec", "picosecond");
    time(sizes, 1, "ns", "nsec", "nanosecond");
    time(sizes, 1e3, "us", "\u00b5s", "\u03bcs", "usec", "microsecond");
    time(sizes, 1e6, "ms", "msec", "millisecond");
    time(sizes, 1e7, "cs", "csec", "centisecond");
    time(sizes, 1e8, "ds", "dsec", "decisecond");
    time(sizes, 1e9, "s", "sec", "second");
    time(sizes, 60e9, "min", "minute");
    time(sizes, 3600e9, "h", "hr", "hour");
    define(sizes, new Size("byte", 1), "b", "byte");
    List<String> decimal = List.of("kilo", "mega", "giga", "tera", "peta");
    for (int i = 0; i < decimal.size(); i++) {
      String prefix = decimal.get(i);
      char letter = prefix.charAt(0);
      define(sizes, new Size("byte", Math.pow(1000, i + 1)), letter + "b", prefix + "byte");
      String binary = prefix.substring(0, 2) + "bibyte";
      define(sizes, new Size("byte", Math.pow(1024, i + 1)), letter + "ib", binary);
    }
    return Map.copyOf(sizes);
  }

  private static void time(Map<String, Size> sizes, double nanoseconds, String... names) {
    define(sizes, new Size("second", nanoseconds), names);
  }

  private static void define(Map<String, Size> sizes, Size size, String... names) {
    for (String name : names) {
      sizes.put(name, size);
      if (name.length() > 2) {
        sizes.put(name + "s", size);
      }
    }
  }
}
