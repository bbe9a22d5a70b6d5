package io.rankgrove.model;

/**
 * Something that a user gave is wrong. The message is written for that user: what, where, and what
 * to do. Commands exit with 2 on it and the HTTP API answers with a 4xx status.
 */
public class BadInputException extends RuntimeException {
  public BadInputException(String message) {
    super(message);
  }

  public BadInputException(String message, Throwable cause) {
    super(message, cause);
  }
}
