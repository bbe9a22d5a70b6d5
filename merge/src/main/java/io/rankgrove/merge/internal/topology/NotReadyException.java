package io.rankgrove.merge.internal.topology;

/** A read cannot give the whole answer just now. The message says why; asking again may work. */
public final class NotReadyException extends RuntimeException {
  public NotReadyException(String message) {
    super(message);
  }

  public NotReadyException(String message, Throwable cause) {
    super(message, cause);
  }
}
