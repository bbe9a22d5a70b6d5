package io.rankgrove.client;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which regions have their time ranges sent, and under what category. Immutable. */
final class RangeChoice {
  private final List<Rule> rules;

  /** An empty category stands for the label. */
  private record Rule(String category, Pattern labels) {}

  /** Each is {@code PATTERN} or {@code CATEGORY=PATTERN}, in which {@code *} is any text. */
  RangeChoice(List<String> given) {
    rules = given.stream().map(RangeChoice::rule).toList();
  }

  boolean isEmpty() {
    return rules.isEmpty();
  }

  /** That of the first rule that matches; null if none does. */
  @Nullable String categoryOf(String label) {
    for (Rule rule : rules) {
      if (rule.labels.matcher(label).matches()) {
        return rule.category.isEmpty() ? label : rule.category;
      }
    }
    return null;
  }

  private static Rule rule(String text) {
    int sign = text.indexOf('=');
    String regex =
        Arrays.stream(text.substring(sign + 1).strip().split("\\*+", -1))
            .map(Pattern::quote)
            .collect(Collectors.joining(".*"));
    return new Rule(
        text.substring(0, Math.max(0, sign)).strip(), Pattern.compile(regex, Pattern.DOTALL));
  }
}
