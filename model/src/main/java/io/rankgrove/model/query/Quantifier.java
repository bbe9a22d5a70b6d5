package io.rankgrove.model.query;

import io.rankgrove.model.BadInputException;

/**
 * How many nodes a step of a path takes.
 *
 * @param open whether any number may follow the {@code least}
 */
record Quantifier(int least, boolean open) {
  static final Quantifier ONE = exactly(1);
  static final Quantifier ZERO_OR_MORE = new Quantifier(0, true);
  static final Quantifier ONE_OR_MORE = new Quantifier(1, true);

  static Quantifier exactly(int count) {
    if (count < 0) {
      throw new BadInputException("a step of a query cannot take " + count + " nodes");
    }
    return new Quantifier(count, false);
  }

  /** Reads {@code .}, {@code *}, {@code +} or a count, with or without quotes. */
  static Quantifier read(Cursor cursor) {
    int start = cursor.position();
    String text = cursor.value("a quantifier").text();
    return switch (text) {
      case "." -> ONE;
      case "*" -> ZERO_OR_MORE;
      case "+" -> ONE_OR_MORE;
      default -> {
        double count = Literal.numberOf(text);
        if (!(count >= 0 && count == Math.rint(count))) {
          throw cursor.errorAt(start, "a quantifier is \".\", \"*\", \"+\" or a whole number");
        }
        yield exactly((int) count);
      }
    };
  }
}
