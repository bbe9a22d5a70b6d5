package io.rankgrove.model.frame;

/** What a filter does to the graph once rows are left out. */
public enum Squash {
  /** The graph stays whole, with nodes that have no rows. */
  NONE,
  /** Nodes without rows go, equal siblings merge, and inclusive values stay as they were. */
  KEEP_INCLUSIVE,
  /** The same, and inclusive values are then summed anew from the exclusive ones that are left. */
  UPDATE_INCLUSIVE
}
