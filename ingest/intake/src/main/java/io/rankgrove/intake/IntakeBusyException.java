package io.rankgrove.intake;

import java.time.Duration;

/** An {@link Intake} has refused records for now, and asks for them again after a pause. */
public final class IntakeBusyException extends RuntimeException {
  private final Duration pause;

  public IntakeBusyException(String reason, Duration pause) {
    super(reason);
    this.pause = pause;
  }

  Duration pause() {
    return pause;
  }
}
