package io.rankgrove.views.option;

import java.util.Locale;
import java.util.Optional;

/** Yes and no as users type them, in a query or a variable. */
public final class Booleans {
  private Booleans() {}

  /** An empty text is true, as for a flag that is only named. */
  public static Optional<Boolean> parse(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "", "true", "1" -> Optional.of(true);
      case "false", "0" -> Optional.of(false);
      default -> Optional.empty();
    };
  }
}
