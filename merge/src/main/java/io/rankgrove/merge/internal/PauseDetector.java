package io.rankgrove.merge.internal;

import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Detects a pause of the whole process. Its partitions may then belong to another instance without
 * Kafka having said so yet, and what it holds of them would be out of date.
 */
final class PauseDetector {
  static final Duration TICK = Duration.ofMillis(250);

  /** Long enough for a few heartbeats, so that a fenced instance has found out. */
  private static final Duration DOUBT = Duration.ofSeconds(4);

  private final long pauseNs;
  private final LongSupplier clockNs;
  private volatile long lastTickNs;
  private volatile long trustedFromNs;

  PauseDetector(Duration sessionTimeout, LongSupplier clockNs) {
    pauseNs = sessionTimeout.toNanos() / 2;
    this.clockNs = clockNs;
    lastTickNs = clockNs.getAsLong();
    trustedFromNs = lastTickNs;
  }

  /** Called every {@link #TICK} by one thread. */
  void tick() {
    long now = clockNs.getAsLong();
    if (now - lastTickNs > pauseNs) {
      trustedFromNs = now + DOUBT.toNanos();
    }
    lastTickNs = now;
  }

  boolean inDoubt() {
    long now = clockNs.getAsLong();
    return now - lastTickNs > pauseNs || now - trustedFromNs < 0;
  }
}
