package io.rankgrove.model.internal.read;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Message;

/** A source has nothing to say about the stretch of time that was asked for. */
final class NoHistoryException extends BadInputException {
  NoHistoryException(Message message) {
    super(message);
  }
}
