package io.rankgrove.model.internal.base;

/** A command could not do its job although its input was right. The message is for the user. */
public final class OperationFailedException extends RuntimeException {
  public OperationFailedException(String message) {
    super(message);
  }

  public OperationFailedException(String message, Throwable cause) {
    super(message, cause);
  }
}
