package io.rankgrove.model;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Something that a user gave is wrong. The message is written for that user: what, where, and what
 * to do. Commands exit with 2 on it and the HTTP API answers with a 4xx status.
 *
 * <p>Code tells such errors apart by their fields, never by their text. One that has another as its
 * cause starts with that one's fields.
 */
public class BadInputException extends RuntimeException {
  private final Message message;
  private @Nullable String option;
  private @Nullable String file;
  private @Nullable String place;
  private boolean noMatch;

  public BadInputException(String message) {
    this(Message.text(message));
  }

  public BadInputException(String message, Throwable cause) {
    this(Message.text(message), cause);
  }

  @Internal
  public BadInputException(Message message) {
    super(message.toString());
    this.message = message;
  }

  @Internal
  public BadInputException(Message message, Throwable cause) {
    super(message.toString(), cause);
    this.message = message;
    if (cause instanceof BadInputException inner) {
      option = inner.option;
      file = inner.file;
      place = inner.place;
      noMatch = inner.noMatch;
    }
  }

  /** The text, for a caller that has its own way to name options and limits. */
  @Internal
  public Message message() {
    return message;
  }

  /** The option whose value is at fault, such as {@code query}. */
  public Optional<String> option() {
    return Optional.ofNullable(option);
  }

  /** The limit that the input is past. */
  public Optional<Limit> limit() {
    return message.namedLimit();
  }

  /** The file at fault. */
  public Optional<String> file() {
    return Optional.ofNullable(file);
  }

  /** Where in the file or the option's value the fault is, such as {@code line 3}. */
  public Optional<String> place() {
    return Optional.ofNullable(place);
  }

  /** Whether a filter is valid, and only keeps nothing. */
  @Internal
  public boolean isNoMatch() {
    return noMatch;
  }

  /** Sets a field, and leaves the text as it is. So do the next three. */
  @Internal
  public BadInputException forOption(String name) {
    option = name;
    return this;
  }

  @Internal
  public BadInputException inFile(String name) {
    file = name;
    return this;
  }

  @Internal
  public BadInputException atPlace(String where) {
    place = where;
    return this;
  }

  @Internal
  public BadInputException asNoMatch() {
    noMatch = true;
    return this;
  }

  /** The same error with its context in front, such as "in run 3, ". */
  @Internal
  public BadInputException after(String context) {
    return new BadInputException(Message.of("%s%s", context, message), this);
  }
}
