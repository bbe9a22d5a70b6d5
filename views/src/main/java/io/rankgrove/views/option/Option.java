package io.rankgrove.views.option;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Message;
import java.util.List;
import java.util.function.Function;

/**
 * An option of a command that is also a query parameter of its route. Help, completion and the
 * OpenAPI document follow from this declaration.
 *
 * @param name in a URL, and after two dashes on the command line; unique within a view
 * @param label what the value stands for, or its choices with bars between
 * @param choices words that the value may be, where the label does not spell them out
 * @param parser refuses a value by throwing {@link BadInputException}
 * @param isRepeatable whether every value counts, and not only the last
 * @param <T> what its value is read as
 */
public record Option<T>(
    Kind kind,
    String name,
    String label,
    String description,
    List<String> choices,
    Function<OptionValue, T> parser,
    boolean isRepeatable) {
  public Option(
      Kind kind,
      String name,
      String label,
      String description,
      List<String> choices,
      Function<OptionValue, T> parser) {
    this(kind, name, label, description, choices, parser, kind == Kind.LIST);
  }

  /** What a value is, as far as callers must know. */
  public enum Kind {
    FLAG,
    INTEGER,
    TEXT,
    /** Is repeatable, and an array in the OpenAPI document. */
    LIST,
    /** Names a job or a file. */
    SOURCE,
    /** May be a time of day in the caller's zone. */
    MOMENT
  }

  public static <T> Option<T> of(
      Kind kind, String name, String label, String description, Function<OptionValue, T> parser) {
    return new Option<>(kind, name, label, description, List.of(), parser);
  }

  public static <T> Option<T> of(
      String name, String label, String description, Function<OptionValue, T> parser) {
    return of(Kind.TEXT, name, label, description, parser);
  }

  public static Option<String> text(String name, String label, String description) {
    return of(name, label, description, OptionValue::stripped);
  }

  public static Option<Boolean> flag(String name, String description) {
    return of(Kind.FLAG, name, "", description, OptionValue::bool);
  }

  public static Option<Integer> integer(String name, int least, int most, String description) {
    return of(Kind.INTEGER, name, "N", description, value -> (int) value.integer(least, most));
  }

  /** A whole number from 1 up. */
  public static Option<Integer> count(String name, String description) {
    return integer(name, 1, Integer.MAX_VALUE, description);
  }

  public static <E extends Enum<E>> Option<E> choice(String name, E[] choices, String description) {
    return choice(name, String.join("|", EnumWords.all(choices)), choices, description);
  }

  public static <E extends Enum<E>> Option<E> choice(
      String name, String label, E[] choices, String description) {
    return new Option<>(
        Kind.TEXT,
        name,
        label,
        description,
        EnumWords.all(choices),
        value -> value.choice(choices));
  }

  public Option<T> repeatable() {
    return new Option<>(kind, name, label, description, choices, parser, true);
  }

  /** Names it in a message. */
  public Message mention() {
    return Message.option(name);
  }

  Arguments.Argument<T> parse(String text) {
    OptionValue value = new OptionValue(name, text);
    try {
      if (kind != Kind.FLAG && text.isBlank()) {
        throw value.needs(label);
      }
      return new Arguments.Argument<>(this, text, parser.apply(value));
    } catch (BadInputException e) {
      throw e.forOption(name);
    }
  }
}
