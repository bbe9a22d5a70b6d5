package io.rankgrove.model.internal.alerts;

import io.rankgrove.model.internal.verdict.Stragglers;
import java.time.Duration;

/**
 * How bad, and for how long, something must be to raise an alert.
 *
 * @param stragglerRatio a rank's work over that of the median rank
 */
public record AlertThresholds(
    double stragglerRatio,
    Duration stragglerAfter,
    Duration heldUpAfter,
    Duration hungAfter,
    Duration silentAfter) {

  public static final AlertThresholds DEFAULT =
      new AlertThresholds(
          Stragglers.DEFAULT_RATIO,
          Stragglers.DEFAULT_DURATION,
          Duration.ofSeconds(30),
          Duration.ofSeconds(30),
          Duration.ofSeconds(30));
}
