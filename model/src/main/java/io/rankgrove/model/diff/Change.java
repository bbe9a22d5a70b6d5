package io.rankgrove.model.diff;

import io.rankgrove.model.Internal;

/**
 * One number before and after. Each side is the median of its runs, or NaN if none of them has it,
 * with the median absolute deviation of those runs as its spread.
 */
public record Change(double before, double beforeSpread, double after, double afterSpread) {
  @Internal
  public Change {}

  /** A smaller change, relative to the values, is only rounding. */
  private static final double ROUNDING = 1e-12;

  /** Which sides have the number. */
  public enum Presence {
    BOTH,
    NEW,
    VANISHED
  }

  public Presence presence() {
    if (Double.isNaN(before)) {
      return Presence.NEW;
    }
    return Double.isNaN(after) ? Presence.VANISHED : Presence.BOTH;
  }

  /** After minus before, where an absent side is zero. */
  public double difference() {
    double difference = orZero(after) - orZero(before);
    return Math.abs(difference) <= ROUNDING * Math.abs(orZero(before)) ? 0 : difference;
  }

  /** The difference as a percentage of the value before; infinite from nothing or from zero. */
  public double percent() {
    return difference() == 0 ? 0 : 100 * difference() / Math.abs(orZero(before));
  }

  /** Whether runs of one side differ so much that they could explain the difference. */
  public boolean isWithinSpread() {
    double noise = 2 * (orZero(beforeSpread) + orZero(afterSpread));
    return noise > 0 && Math.abs(difference()) <= noise;
  }

  /** Whether it grew by more than a percentage, and by more than the spread explains. */
  public boolean exceeds(double limitPercent) {
    return percent() > limitPercent + 100 * ROUNDING && !isWithinSpread();
  }

  private static double orZero(double value) {
    return Double.isNaN(value) ? 0 : value;
  }
}
