package io.rankgrove.model.internal.names;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a user asks of a run: one of the names, if any are given, and one of the values of each key.
 *
 * @param choices each a name or {@code KEY=VALUE}, with {@link Wildcards}
 */
public record RunCriteria(List<String> choices) {
  public List<String> names() {
    return choices.stream().filter(choice -> keyOf(choice).isEmpty()).toList();
  }

  public List<String> values() {
    return choices.stream().filter(choice -> !keyOf(choice).isEmpty()).toList();
  }

  /** A run may also have a name that looks like {@code KEY=VALUE}. */
  public boolean admit(Predicate<String> isItsName, Map<String, String> values) {
    return matcher().admit(isItsName, values::get);
  }

  /** For many runs, since it reads each choice once. */
  Matcher matcher() {
    return new Matcher(
        choices.stream().map(Choice::of).collect(Collectors.groupingBy(Choice::key)).values());
  }

  /** Has the choices by their keys. */
  record Matcher(Collection<List<Choice>> alternatives) {
    boolean admit(Predicate<String> isItsName, Function<String, @Nullable String> valueOfKey) {
      for (List<Choice> ofKey : alternatives) {
        if (ofKey.stream().noneMatch(one -> one.holds(valueOfKey) || isItsName.test(one.text))) {
          return false;
        }
      }
      return true;
    }
  }

  private record Choice(String text, String key, Predicate<String> value) {
    static Choice of(String text) {
      return new Choice(
          text, keyOf(text), Wildcards.matching(text.substring(text.indexOf('=') + 1)));
    }

    boolean holds(Function<String, @Nullable String> valueOfKey) {
      String given = key.isEmpty() ? null : valueOfKey.apply(key);
      return given != null && value.test(given);
    }
  }

  private static String keyOf(String choice) {
    return choice.substring(0, Math.max(0, choice.indexOf('=')));
  }
}
