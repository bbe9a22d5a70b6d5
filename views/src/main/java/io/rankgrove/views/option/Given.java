package io.rankgrove.views.option;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.query.Patterns;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The values that a user gave to settings. Of several for one setting, the last counts. */
public final class Given {
  private final Map<String, String> values = new HashMap<>();
  private final List<Map.Entry<String, String>> given;

  public Given(List<Setting> known, List<Map.Entry<String, String>> given) {
    this.given = given;
    List<String> words = known.stream().map(Setting::word).toList();
    for (Map.Entry<String, String> entry : given) {
      if (!words.contains(entry.getKey())) {
        throw new BadInputException(
            "there is no parameter '"
                + entry.getKey()
                + "'; there are: "
                + String.join(", ", words));
      }
      values.put(entry.getKey(), entry.getValue().strip());
    }
  }

  public boolean flag(Setting setting) {
    String value = values.getOrDefault(setting.word(), "false");
    if (!value.matches("(?i)|true|false|0|1")) {
      throw needs(setting, "true, false or no value");
    }
    return value.matches("(?i)|true|1");
  }

  public Optional<String> text(Setting setting) {
    String value = values.get(setting.word());
    if (value != null && value.isEmpty()) {
      throw needs(setting, setting.valueLabel());
    }
    return Optional.ofNullable(value);
  }

  /** Every value of a setting that may be repeated. */
  public List<String> all(Setting setting) {
    return given.stream()
        .filter(entry -> entry.getKey().equals(setting.word()))
        .map(entry -> entry.getValue().strip())
        .toList();
  }

  /** The items of every value of a setting that is a list. */
  public List<String> items(Setting setting) {
    return all(setting).stream().flatMap(text -> items(setting, text).stream()).toList();
  }

  /** The items of one such value, which commas separate. */
  public static List<String> items(Setting setting, String text) {
    List<String> items = Arrays.stream(text.split(",", -1)).map(String::strip).toList();
    if (items.contains("")) {
      throw needs(setting, setting.valueLabel() + " with no empty item", text);
    }
    return items;
  }

  /** Whether a text has a match of a regular expression that was given to a setting. */
  public static Predicate<String> finding(Setting setting, String regex) {
    if (Patterns.isTooLarge(regex)) {
      throw needs(setting, "a regular expression with fewer parts and repeats", regex);
    }
    try {
      Pattern pattern = Pattern.compile(regex);
      return text -> pattern.matcher(text).find();
    } catch (PatternSyntaxException e) {
      throw needs(setting, "a regular expression (" + e.getDescription() + ")", regex);
    }
  }

  public <E extends Enum<E>> Optional<E> choice(Setting setting, E[] choices, String expected) {
    return text(setting)
        .map(
            text ->
                EnumWords.named(choices, text.replace('_', '-'))
                    .orElseThrow(() -> needs(setting, expected)));
  }

  public <E extends Enum<E>> Optional<E> choice(Setting setting, E[] choices) {
    return choice(setting, choices, "one of " + setting.valueLabel().replace("|", ", "));
  }

  public Optional<Integer> count(Setting setting) {
    if (text(setting).filter(text -> !text.matches("0*[1-9]\\d{0,8}")).isPresent()) {
      throw needs(setting, "a whole number from 1 up");
    }
    return text(setting).map(Integer::valueOf);
  }

  /** With or without a percent sign. */
  public Optional<Double> percent(Setting setting, double most) {
    return text(setting).map(text -> number(setting, text.replaceFirst(" ?%$", ""), most));
  }

  /** Some part of the setting's value as a number from 0 up. */
  public double number(Setting setting, String part, double most) {
    if (!part.matches("\\d{1,12}(\\.\\d*)?|\\.\\d+") || Double.parseDouble(part) > most) {
      throw needs(
          setting, "a number from 0 " + (Double.isFinite(most) ? "to " + (long) most : "up"));
    }
    return Double.parseDouble(part);
  }

  /** For a setting that turns the request into another, to which most settings mean nothing. */
  public void refuseAllBut(Setting mode, Setting... companions) {
    for (String word : values.keySet()) {
      if (!word.equals(mode.word())
          && Arrays.stream(companions).noneMatch(s -> s.word().equals(word))) {
        throw new BadInputException("--" + word + " does not go with --" + mode.word());
      }
    }
  }

  public BadInputException needs(Setting setting, String expected) {
    return needs(setting, expected, String.valueOf(values.get(setting.word())));
  }

  public static BadInputException needs(Setting setting, String expected, String value) {
    return new BadInputException(
        "--" + setting.word() + " needs " + expected + ", not '" + value + "'");
  }
}
