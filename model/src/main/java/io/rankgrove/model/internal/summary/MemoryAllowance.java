package io.rankgrove.model.internal.summary;

import java.util.concurrent.CancellationException;

/**
 * The heap that one summing up may use. The work takes from it before it allocates, so it fails
 * before the heap does. Used by one thread at a time, except that any may cancel.
 */
public final class MemoryAllowance {
  /** The work needs more than it is allowed. */
  public static final class ExceededException extends RuntimeException {
    private static final long serialVersionUID = 1;

    ExceededException(long limitBytes) {
      super("summing it up takes more than %,d MB of memory".formatted(limitBytes >> 20));
    }
  }

  private final long limitBytes;
  private long usedBytes;
  private volatile boolean cancelled;

  public MemoryAllowance(long limitBytes) {
    this.limitBytes = limitBytes;
  }

  public long leftBytes() {
    return limitBytes - usedBytes;
  }

  /** Throws {@link ExceededException}, or {@link CancellationException} once it is cancelled. */
  public void take(long bytes) {
    if (cancelled) {
      throw new CancellationException();
    }
    if (bytes > leftBytes()) {
      throw exceeded();
    }
    usedBytes += bytes;
  }

  public ExceededException exceeded() {
    return new ExceededException(limitBytes);
  }

  public void giveBack(long bytes) {
    usedBytes -= bytes;
  }

  /** Stops the work when it next takes memory. */
  public void cancel() {
    cancelled = true;
  }
}
