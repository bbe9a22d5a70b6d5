package io.rankgrove.client;

/**
 * Kafka, a server or a spool directory cannot be used just now. The message is one line for the
 * user; trying again is safe.
 */
public final class UnreachableException extends RuntimeException {
  public UnreachableException(String message, Throwable cause) {
    super(message, cause);
  }
}
