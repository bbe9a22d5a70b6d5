package io.rankgrove.views.option;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Constants as users type and read them, such as {@code timemory-tree}. */
public final class EnumWords {
  private EnumWords() {}

  public static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public static List<String> all(Enum<?>[] constants) {
    return Arrays.stream(constants).map(EnumWords::of).toList();
  }

  /** With commas between. */
  public static String listed(Enum<?>[] constants) {
    return String.join(", ", all(constants));
  }

  /** The constant with this word, in any letter case. */
  public static <E extends Enum<E>> Optional<E> named(E[] constants, String word) {
    return Arrays.stream(constants).filter(c -> of(c).equalsIgnoreCase(word)).findFirst();
  }
}
