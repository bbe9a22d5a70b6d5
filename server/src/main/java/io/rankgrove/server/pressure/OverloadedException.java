package io.rankgrove.server.pressure;

import java.time.Duration;

/** The server cannot take a request just now. Sending it again later is safe. */
public final class OverloadedException extends RuntimeException {
  private final Shortage shortage;

  /** What the server lacks. */
  public enum Shortage {
    BACKLOG(1),
    DISK(5),
    BUSY(1);

    private final int retryAfterSeconds;

    Shortage(int retryAfterSeconds) {
      this.retryAfterSeconds = retryAfterSeconds;
    }

    public Duration retryAfter() {
      return Duration.ofSeconds(retryAfterSeconds);
    }
  }

  public OverloadedException(Shortage shortage, String message) {
    super(message, null, false, /* writableStackTrace= */ false);
    this.shortage = shortage;
  }

  public Shortage shortage() {
    return shortage;
  }
}
