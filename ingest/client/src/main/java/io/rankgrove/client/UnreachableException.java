package io.rankgrove.client;

import io.rankgrove.model.Internal;

/**
 * Kafka, a server or a spool directory cannot be used just now. The message is one line for the
 * user; trying again is safe.
 */
public final class UnreachableException extends RuntimeException {
  @Internal
  public UnreachableException(String message, Throwable cause) {
    super(message, cause);
  }
}
