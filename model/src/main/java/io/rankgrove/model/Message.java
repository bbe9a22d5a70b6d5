package io.rankgrove.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An error or a warning whose options and limits are spelled only once its reader is known. */
@Internal
public record Message(List<Part> parts) {
  private static final Pattern SPECIFIER = Pattern.compile("%[^a-zA-Z%]*[a-zA-Z%]");

  /** A piece of a message. */
  public sealed interface Part {}

  /** Reads the same for everyone. */
  public record Literal(String text) implements Part {}

  /** Names an option, with a value unless that is empty. */
  public record OptionName(String option, String value) implements Part {}

  /** Names the way to change a limit. */
  public record LimitName(Limit limit) implements Part {}

  public static Message text(String text) {
    return new Message(List.of(new Literal(text)));
  }

  public static Message option(String name) {
    return option(name, "");
  }

  public static Message option(String name, String value) {
    return new Message(List.of(new OptionName(name, value)));
  }

  public static Message limit(Limit limit) {
    return new Message(List.of(new LimitName(limit)));
  }

  /** Such as "a, b or c". */
  public static Message anyOption(String... names) {
    Message listed = option(names[0]);
    for (int i = 1; i < names.length; i++) {
      listed = of(i == names.length - 1 ? "%s or %s" : "%s, %s", listed, option(names[i]));
    }
    return listed;
  }

  /** As {@link String#format}, without argument indexes. An argument may be a message. */
  public static Message of(String template, @Nullable Object... arguments) {
    List<Part> parts = new ArrayList<>();
    Matcher specifier = SPECIFIER.matcher(template);
    int copied = 0;
    for (int next = 0; specifier.find(); copied = specifier.end()) {
      parts.add(new Literal(template.substring(copied, specifier.start())));
      Object argument = specifier.group().equals("%%") ? null : arguments[next++];
      parts.addAll(
          argument instanceof Message inner
              ? inner.parts
              : List.of(new Literal(String.format(Locale.ROOT, specifier.group(), argument))));
    }
    parts.add(new Literal(template.substring(copied)));
    return new Message(List.copyOf(parts));
  }

  public String in(Wording wording) {
    return parts.stream().map(part -> spell(part, wording)).collect(Collectors.joining());
  }

  /** The first limit that it names. */
  public Optional<Limit> namedLimit() {
    return parts.stream()
        .filter(LimitName.class::isInstance)
        .map(part -> ((LimitName) part).limit)
        .findFirst();
  }

  public Message mapParts(UnaryOperator<Part> change) {
    return new Message(parts.stream().map(change).toList());
  }

  public Message mapText(UnaryOperator<String> change) {
    return mapParts(
        part -> part instanceof Literal one ? new Literal(change.apply(one.text)) : part);
  }

  @Override
  public String toString() {
    return in(Wording.JAVA);
  }

  private static String spell(Part part, Wording wording) {
    if (part instanceof OptionName name) {
      return wording.option(name.option, name.value);
    }
    return part instanceof LimitName name ? wording.limit(name.limit) : ((Literal) part).text;
  }
}
