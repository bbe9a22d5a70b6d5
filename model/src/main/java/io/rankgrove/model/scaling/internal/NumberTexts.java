package io.rankgrove.model.scaling.internal;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.scaling.Point;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.OptionalDouble;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Parameters and values as people write them. */
public final class NumberTexts {
  /** More would take more runs than anyone has. */
  private static final int MOST_PARAMETERS = 16;

  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?(\\d++\\.?+\\d*+|\\.\\d++)([eE][-+]?\\d++)?");

  private NumberTexts() {}

  /** A finite decimal number, with or without an exponent; nothing for any other text. */
  public static OptionalDouble parse(String text) {
    double value = DECIMAL.matcher(text).matches() ? Double.parseDouble(text) : Double.NaN;
    return Double.isFinite(value) ? OptionalDouble.of(value) : OptionalDouble.empty();
  }

  /** Text that reads back as the same finite number, with an exponent only if that is shorter. */
  public static String text(double value) {
    BigDecimal exact = BigDecimal.valueOf(value).stripTrailingZeros();
    return value == Math.rint(value) && Math.abs(value) < 1e15
        ? exact.toPlainString()
        : exact.toString();
  }

  /** Refuses no names, too many, and one that is there twice. */
  public static void checkParameters(List<String> names) {
    if (names.isEmpty() || names.size() > MOST_PARAMETERS) {
      throw new BadInputException(
          "there are %d parameters, but a model takes 1 to %d"
              .formatted(names.size(), MOST_PARAMETERS));
    }
    for (String name : names) {
      if (Collections.frequency(names, name) > 1) {
        throw new BadInputException("the parameter '" + name + "' is named twice");
      }
    }
  }

  static String describe(List<String> parameters, Point point) {
    return IntStream.range(0, parameters.size())
        .mapToObj(i -> parameters.get(i) + "=" + text(point.get(i)))
        .collect(Collectors.joining(" "));
  }
}
