package io.rankgrove.cli.internal;

/** A command could not do its job although its input was right. The message is for the user. */
public final class CommandFailedException extends RuntimeException {
  public CommandFailedException(String message) {
    super(message);
  }

  public CommandFailedException(String message, Throwable cause) {
    super(message, cause);
  }
}
