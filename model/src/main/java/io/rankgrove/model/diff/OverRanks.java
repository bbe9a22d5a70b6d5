package io.rankgrove.model.diff;

/** How a call path's values on the ranks of one run, each with its threads added, become one. */
public enum OverRanks {
  /**
   * Comparable between runs of different sizes that give each rank the same work. A rank that did
   * not run a path counts as zero, unless the metric is a ratio, a minimum or a maximum.
   */
  MEAN,
  /** The largest, which the other ranks wait for. */
  MAX,
  /** Comparable between runs of different sizes that share the same work. */
  SUM
}
