package io.rankgrove.views.frame;

import io.rankgrove.model.BadInputException;
import io.rankgrove.views.option.EnumWords;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A parameter with the value that a user gave it. */
record Argument(Parameter parameter, String value) {

  /** Nothing for a flag that is turned off, as in {@code no-squash=false}. */
  static Optional<Argument> of(Map.Entry<String, String> given) {
    Parameter parameter = Parameter.named(given.getKey());
    Argument argument = new Argument(parameter, given.getValue());
    if (!parameter.valueLabel().isEmpty()) {
      if (given.getValue().isBlank()) {
        throw argument.needs(parameter.valueLabel());
      }
      return Optional.of(argument);
    }
    return switch (given.getValue().toLowerCase(Locale.ROOT)) {
      case "", "true", "1" -> Optional.of(argument);
      case "false", "0" -> Optional.empty();
      default -> throw argument.needs("true, false or no value");
    };
  }

  <E extends Enum<E>> E choice(E[] choices) {
    return EnumWords.named(choices, value.strip())
        .orElseThrow(() -> needs("one of " + EnumWords.listed(choices)));
  }

  int integer(int least, int most) {
    try {
      int number = Integer.parseInt(value.strip());
      if (number >= least && number <= most) {
        return number;
      }
    } catch (NumberFormatException e) {
      throw needs("a whole number");
    }
    throw needs("a number from " + least + (most == Integer.MAX_VALUE ? " up" : " to " + most));
  }

  /** A finite number in some part of the value. */
  double number(String part) {
    try {
      return new BigDecimal(part.strip()).doubleValue();
    } catch (NumberFormatException e) {
      throw needs("a number for " + parameter.valueLabel());
    }
  }

  BadInputException needs(String expected) {
    return new BadInputException(
        "--%s needs %s, not '%s'".formatted(parameter.word(), expected, value));
  }
}
