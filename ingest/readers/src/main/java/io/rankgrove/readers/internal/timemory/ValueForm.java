package io.rankgrove.readers.internal.timemory;

/** How timemory writes the numbers of one value. */
public enum ValueForm {
  SCALAR,
  /** {@code {"first": a, "second": b}} */
  PAIR,
  /** A list, or anything else with numbers in it, taken in order. */
  LIST
}
