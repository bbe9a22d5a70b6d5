package io.rankgrove.model;

/** What the merge did with a record. */
public enum Outcome {
  APPLIED,
  /** Seen before, or superseded by a later cumulative fragment. */
  REPEATED,
  REJECTED
}
