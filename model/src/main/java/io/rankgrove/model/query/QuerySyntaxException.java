package io.rankgrove.model.query;

import io.rankgrove.model.BadInputException;

/** The text of a query or a condition cannot be read. The message says where and why. */
public final class QuerySyntaxException extends BadInputException {
  private final int offset;

  QuerySyntaxException(String message, int offset, String place) {
    super(message);
    atPlace(place);
    this.offset = offset;
  }

  /** The index in the text at which reading stopped. */
  public int offset() {
    return offset;
  }
}
