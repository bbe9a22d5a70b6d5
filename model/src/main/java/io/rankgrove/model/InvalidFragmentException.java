package io.rankgrove.model;

/** A fragment that cannot be merged. Whoever throws this has changed nothing. */
public final class InvalidFragmentException extends BadInputException {
  private final RejectReason reason;

  InvalidFragmentException(RejectReason reason, Message message) {
    super(message);
    this.reason = reason;
  }

  public RejectReason reason() {
    return reason;
  }
}
