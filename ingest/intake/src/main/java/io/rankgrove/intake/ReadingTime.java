package io.rankgrove.intake;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * When a reading of files begins. That orders a file's versions, as its modification time may stand
 * still or go back.
 */
public final class ReadingTime {
  private static final AtomicLong LATEST = new AtomicLong();

  private ReadingTime() {}

  /** Nanoseconds since the epoch, later on each call. */
  public static long next() {
    long nowNs = ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now());
    return LATEST.updateAndGet(latest -> Math.max(latest + 1, nowNs));
  }
}
