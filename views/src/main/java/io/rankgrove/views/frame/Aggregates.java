package io.rankgrove.views.frame;

import io.rankgrove.model.frame.Aggregate;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.EnumWords;
import io.rankgrove.views.option.Option;
import io.rankgrove.views.option.OptionValue;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The functions given as {@code FUNCTION} and as {@code COLUMN=FUNCTION}, and the steps that take
 * them.
 */
record Aggregates(Optional<Aggregate> general, Map<String, Aggregate> byColumn) {
  static final Option<String> OPTION =
      new Option<>(
              Option.Kind.TEXT,
              "aggregate",
              "[COLUMN=]FUNCTION",
              "How rows combine in a group or a sum (default: sum).",
              EnumWords.all(Aggregate.values()),
              OptionValue::text)
          .repeatable();

  /** One of a frame's sums over descendants. */
  @FunctionalInterface
  interface Sum {
    GraphFrame apply(GraphFrame frame, Map<String, String> outputByInput, Aggregate function);
  }

  static Aggregates of(Arguments modifiers) {
    Optional<Aggregate> general = Optional.empty();
    Map<String, Aggregate> byColumn = new LinkedHashMap<>();
    for (String text : modifiers.all(OPTION)) {
      int sign = text.lastIndexOf('=');
      Aggregate function = Aggregate.named(text.substring(sign + 1));
      if (sign < 0) {
        general = Optional.of(function);
      } else {
        byColumn.put(text.substring(0, sign).strip(), function);
      }
    }
    return new Aggregates(general, byColumn);
  }

  Step grouping(String column) {
    if (!byColumn.isEmpty()) {
      return new Step.Transform(frame -> frame.groupBy(column, spelledOut(frame)));
    }
    return new Step.Transform(
        frame -> general.isEmpty() ? frame.groupBy(column) : frame.groupBy(column, general.get()));
  }

  Step sum(OptionValue columns, Sum sum) {
    String[] names = columns.text().split("=", 2);
    String input = names[0].strip();
    String output = names[names.length - 1].strip();
    if (output.isEmpty()) {
      throw columns.needs("a name after the '='");
    }
    return new Step.Transform(
        frame ->
            sum.apply(
                frame,
                Map.of(input, output),
                spelledOut(frame).getOrDefault(frame.column(input).name(), Aggregate.SUM)));
  }

  /** A function per named column, and the general one, if given, for every other metric. */
  private Map<String, Aggregate> spelledOut(GraphFrame frame) {
    Map<String, Aggregate> all = new HashMap<>();
    general.ifPresent(
        function ->
            frame.columns().stream()
                .filter(c -> c.info().isMetric())
                .forEach(c -> all.put(c.name(), function)));
    byColumn.forEach((name, function) -> all.put(frame.column(name).name(), function));
    return all;
  }
}
