package io.rankgrove.model.internal.base;

import java.util.concurrent.CancellationException;

/** Lets long computations be stopped, as a server does with a query that takes too long. */
public final class Interruption {
  private Interruption() {}

  /** Throws {@link CancellationException} if the thread is interrupted, and leaves it so. */
  public static void check() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("interrupted");
    }
  }
}
