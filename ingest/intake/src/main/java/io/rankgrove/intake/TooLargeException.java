package io.rankgrove.intake;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Message;

/** More was sent at once than is taken. */
public final class TooLargeException extends BadInputException {
  TooLargeException(Message message) {
    super(message);
  }

  TooLargeException(Message message, Throwable cause) {
    super(message, cause);
  }
}
