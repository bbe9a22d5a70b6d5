package io.rankgrove.readers.internal.extrap;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.scaling.internal.ValueTable;
import io.rankgrove.readers.internal.ReadErrors;
import java.util.ArrayList;
import java.util.List;

/** Passes one file's values to a table, holding back those that precede the parameters' names. */
final class ValueCollector {
  private final String source;
  private final ValueTable table;
  private final List<Runnable> waiting = new ArrayList<>();
  private boolean named;
  private boolean hasValues;

  ValueCollector(String source, ValueTable table) {
    this.source = source;
    this.table = table;
  }

  void parameters(long line, List<String> names) {
    at(
        line,
        () -> {
          if (named) {
            throw new BadInputException("the parameters are named a second time");
          }
          table.begin(source, names);
        });
    named = true;
    waiting.forEach(Runnable::run);
    waiting.clear();
  }

  void add(long line, String callPath, String metric, double[] point, double[] values) {
    hasValues = true;
    Runnable add =
        () ->
            at(
                line,
                () ->
                    table.add(
                        ExtrapFormat.levels(callPath), ExtrapFormat.tidy(metric), point, values));
    if (named) {
      add.run();
    } else {
      waiting.add(add);
    }
  }

  ValueTable finish() {
    if (!hasValues || !named) {
      throw new BadInputException(
          hasValues ? "it does not name its parameters" : "it has no values");
    }
    return table;
  }

  static BadInputException problem(long line, String cause) {
    return ReadErrors.at("line " + line, cause);
  }

  /** Why a word is not a number, for a message. */
  static String notANumber(String word) {
    String shown = word.length() > 40 ? word.substring(0, 40) + "..." : word;
    return "'%s' is not a finite number%s"
        .formatted(
            shown, word.contains(",") ? "; write numbers like 1234.5, and keep them apart" : "");
  }

  private static void at(long line, Runnable step) {
    try {
      step.run();
    } catch (BadInputException e) {
      throw ReadErrors.at("line " + line, e);
    }
  }
}
