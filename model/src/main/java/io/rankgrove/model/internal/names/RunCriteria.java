package io.rankgrove.model.internal.names;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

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
    Predicate<String> holds = isItsName.or(choice -> hasValue(values, choice));
    return choices.stream().collect(Collectors.groupingBy(RunCriteria::keyOf)).values().stream()
        .allMatch(alternatives -> alternatives.stream().anyMatch(holds));
  }

  private static boolean hasValue(Map<String, String> values, String choice) {
    String key = keyOf(choice);
    String value = key.isEmpty() ? null : values.get(key);
    return value != null && Wildcards.matching(choice.substring(key.length() + 1)).test(value);
  }

  private static String keyOf(String choice) {
    return choice.substring(0, Math.max(0, choice.indexOf('=')));
  }
}
