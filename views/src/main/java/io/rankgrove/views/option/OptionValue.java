package io.rankgrove.views.option;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Message;
import io.rankgrove.model.query.Patterns;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/** The text that a user gave to an option, with the ways to read it. */
public record OptionValue(String option, String text) {
  private static final String DECIMAL = "\\d{1,12}(\\.\\d*)?|\\.\\d+";

  public String stripped() {
    return text.strip();
  }

  public boolean bool() {
    return Booleans.parse(text).orElseThrow(() -> needs("true, false or no value"));
  }

  public Duration duration() {
    return Durations.parse(text)
        .orElseThrow(
            () ->
                new BadInputException(
                    Message.of(
                        "%s needs a time, and '%s' is not %s",
                        Message.option(option), text, Durations.EXPECTED)));
  }

  public long integer(long least, long most) {
    long number;
    try {
      number = Long.parseLong(stripped());
    } catch (NumberFormatException e) {
      throw needs("a whole number");
    }
    if (number < least || number > most) {
      throw needs(
          "a whole number from "
              + least
              + (number < least && most >= Integer.MAX_VALUE ? " up" : " to " + most));
    }
    return number;
  }

  /** Some part of the text as a number from 0 up. */
  public double number(String part, double most) {
    if (!part.matches(DECIMAL) || Double.parseDouble(part) > most) {
      throw needs("a number from 0 " + (Double.isFinite(most) ? "to " + (long) most : "up"));
    }
    return Double.parseDouble(part);
  }

  /** With or without a percent sign. */
  public double percent(double most) {
    return number(stripped().replaceFirst(" ?%$", ""), most);
  }

  public <E extends Enum<E>> E choice(E[] choices) {
    return choice(choices, EnumWords.listed(choices));
  }

  public <E extends Enum<E>> E choice(E[] choices, String listed) {
    return EnumWords.named(choices, stripped().replace('_', '-'))
        .orElseThrow(() -> needs("one of " + listed));
  }

  /** The items between its commas. */
  public List<String> items() {
    List<String> items = Arrays.stream(text.split(",", -1)).map(String::strip).toList();
    if (items.contains("")) {
      throw needs("a list with no empty item");
    }
    return items;
  }

  /** Tests whether a text has a match of this regular expression. */
  public Predicate<String> regex() {
    if (Patterns.isTooLarge(stripped())) {
      throw needs("a regular expression with fewer parts and repeats");
    }
    try {
      Pattern pattern = Pattern.compile(stripped());
      return candidate -> pattern.matcher(candidate).find();
    } catch (PatternSyntaxException e) {
      throw needs("a regular expression (" + e.getDescription() + ")");
    }
  }

  public BadInputException needs(String expected) {
    return new BadInputException(
            Message.of("%s needs %s, not '%s'", Message.option(option), expected, text))
        .forOption(option);
  }
}
