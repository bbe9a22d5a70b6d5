package io.rankgrove.model.ranks;

/** Extra-P's rules for which numbers stand for a call path. A location is a thread of a rank. */
public enum Scaling {
  /** Every location, with zero where it did not run the path. */
  WEAK,
  /** The locations whose value is not zero, or all the zeros if there is no other. */
  WEAK_THREADED,
  /** One number: the sum over locations, or the extreme for a metric that combines so. */
  STRONG
}
