package io.rankgrove.model.internal.summary;

/** One metric's {@link Moments} at the nodes that have it, each in a slot, in any order. */
public interface MomentsColumn {
  int slots();

  int node(int slot);

  /** Whether any rank has a value in the slot. */
  boolean has(int slot);

  void read(int slot, Moments into);
}
