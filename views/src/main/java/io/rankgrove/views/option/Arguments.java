package io.rankgrove.views.option;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Message;
import io.rankgrove.model.Wording;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The options that a user gave, read and in the order given. Immutable.
 *
 * @param wording how this user names options
 */
public record Arguments(List<Argument<?>> list, Wording wording) {
  /** An option with its value, as typed and as read. */
  public record Argument<T>(Option<T> option, String text, T value) {}

  /**
   * Reads names and values. A flag's value may be empty.
   *
   * @throws BadInputException for an unknown name or a value that cannot be read
   */
  public static Arguments parse(
      List<? extends Option<?>> known, List<Map.Entry<String, String>> given, Wording wording) {
    return new Arguments(
        given.stream()
            .<Argument<?>>map(entry -> named(known, entry.getKey()).parse(entry.getValue()))
            .toList(),
        wording);
  }

  @SuppressWarnings("unchecked") // An argument's value is of its option's type.
  public <T> List<T> all(Option<T> option) {
    return list.stream()
        .filter(given -> given.option.equals(option))
        .map(given -> (T) given.value)
        .toList();
  }

  /** Of several values, the last counts. */
  public <T> Optional<T> get(Option<T> option) {
    return all(option).stream().reduce((earlier, later) -> later);
  }

  /** The items of every value of a list. */
  public <T> List<T> items(Option<List<T>> option) {
    return all(option).stream().flatMap(List::stream).distinct().toList();
  }

  /** Whether it is given, and not as a flag that is turned off. */
  public boolean has(Option<?> option) {
    return get(option).filter(value -> !Boolean.FALSE.equals(value)).isPresent();
  }

  /** A warning for each of these options that is given, where they change nothing. */
  public List<Message> unused(String where, Option<?>... options) {
    return Stream.of(options)
        .filter(this::has)
        .map(option -> Message.of("%s has no effect %s", option.mention(), where))
        .toList();
  }

  /** A warning for each option of which a later value takes the place of another. */
  public List<Message> overridden() {
    return list.stream()
        .map(Argument::option)
        .filter(option -> !option.isRepeatable())
        .distinct()
        .filter(
            option ->
                only(List.of(option)).list.stream().map(Argument::text).distinct().count() > 1)
        .map(
            option ->
                Message.of("%s is given several times, and only the last counts", option.mention()))
        .toList();
  }

  public Arguments only(List<Option<?>> options) {
    return new Arguments(
        list.stream().filter(given -> options.contains(given.option)).toList(), wording);
  }

  /** Without the flags that are turned off where they stand, as in {@code squash=false}. */
  public Arguments withoutFalseFlags() {
    Predicate<Argument<?>> on =
        given ->
            given.option.kind() != Option.Kind.FLAG
                || new OptionValue(given.option.name(), given.text).bool();
    return new Arguments(list.stream().filter(on).toList(), wording);
  }

  /** Refuses every option but one that selects a mode and those that apply in that mode. */
  public void refuseAllBut(Option<?> mode, Option<?>... companions) {
    for (Argument<?> given : list) {
      if (!given.option.equals(mode) && !List.of(companions).contains(given.option)) {
        throw new BadInputException(
            Message.of("%s does not go with %s", given.option.mention(), mode.mention()));
      }
    }
  }

  private static Option<?> named(List<? extends Option<?>> known, String name) {
    for (Option<?> option : known) {
      if (option.name().equalsIgnoreCase(name)) {
        return option;
      }
    }
    String names = known.stream().map(Option::name).collect(Collectors.joining(", "));
    throw new BadInputException(
        "there is no parameter '%s'; %s"
            .formatted(
                name, known.isEmpty() ? "this route takes none" : "the known ones are: " + names));
  }
}
