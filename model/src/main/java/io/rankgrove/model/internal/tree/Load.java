package io.rankgrove.model.internal.tree;

/** What a node's own time counts as when ranks are compared. */
public enum Load {
  /** The rank's own time, which includes waiting for its input or for its threads. */
  WORK,
  /** Waiting for other ranks. */
  WAITING,
  /** Both, in unknown parts. */
  MIXED
}
