package io.rankgrove.server.pressure;

import java.time.Duration;

/** The server cannot take a request just now. Sending it again later is safe. */
public final class OverloadedException extends RuntimeException {
  private final Shortage shortage;
  private final boolean partlyStored;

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
    this(shortage, message, false);
  }

  private OverloadedException(Shortage shortage, String message, boolean partlyStored) {
    super(message, null, false, /* writableStackTrace= */ false);
    this.shortage = shortage;
    this.partlyStored = partlyStored;
  }

  /** The same refusal, of a request whose earlier records have gone to Kafka. */
  OverloadedException afterPartialStore() {
    return partlyStored
        ? this
        : new OverloadedException(
            shortage,
            "only a part of the request was stored, and sending all of it again is safe: "
                + getMessage(),
            true);
  }

  public boolean isPartlyStored() {
    return partlyStored;
  }

  public Shortage shortage() {
    return shortage;
  }
}
