package io.rankgrove.views.api;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * An answer that is ready to be written.
 *
 * @param warnings those that the body has no place for, so that the caller must give them
 * @param heldValues how many values stay on the heap until it is written
 * @param failedGate whether a diff was given a limit and is past it
 */
public record Answer(
    String contentType,
    LongSupplier estimatedBytes,
    List<String> warnings,
    long heldValues,
    boolean failedGate,
    Body body) {
  /** Writes and flushes, and leaves the stream open. */
  @FunctionalInterface
  public interface Body {
    void writeTo(OutputStream out) throws IOException;
  }

  public static Answer of(
      String contentType, long estimatedBytes, List<String> warnings, Body body) {
    return new Answer(contentType, () -> estimatedBytes, warnings, 0, false, body);
  }

  public Answer holding(long values) {
    return new Answer(contentType, estimatedBytes, warnings, values, failedGate, body);
  }

  public Answer withFailedGate(boolean failed) {
    return new Answer(contentType, estimatedBytes, warnings, heldValues, failed, body);
  }
}
