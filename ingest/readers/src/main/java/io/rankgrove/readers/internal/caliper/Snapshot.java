package io.rankgrove.readers.internal.caliper;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Shape;
import io.rankgrove.readers.internal.Decimals;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalInt;

/** One record, whichever syntax it was written in. Numbers and texts are by attribute name. */
final class Snapshot {
  final Map<String, Double> numbers = new LinkedHashMap<>();
  final Map<String, String> texts = new HashMap<>();

  /** The position of its innermost region in the run's tree. */
  int region = Shape.ROOT;

  /** The position of the innermost function of its sampled call stack. */
  int function = Shape.ROOT;

  String text(String attribute) {
    return texts.getOrDefault(attribute, "");
  }

  double number(String attribute) {
    return numbers.getOrDefault(attribute, Double.NaN);
  }

  /** Nothing where the record has none. Caliper writes -1 before MPI has started. */
  OptionalInt place(String attribute) {
    String text = text(attribute);
    OptionalInt place = Decimals.count(text);
    if (place.isEmpty() && !text.isEmpty() && !text.equals("-1")) {
      throw new BadInputException(
          "'%s' must be a whole number from 0, not '%.40s'".formatted(attribute, text));
    }
    return place;
  }
}
