package io.rankgrove.readers.internal.timemory;

/** A flat record or a tree node, as far as it has been read. */
final class TimemoryRecord {
  static final int NO_PARENT = -1;
  static final int UNKNOWN = -1;

  /** In a tree, the position of the node that lists this one among its children. */
  final int parent;

  boolean inTree;
  boolean hasHash;
  long hash;
  boolean hasRollingHash;
  long rollingHash;
  int depth = UNKNOWN;
  boolean hasLabel;
  String label = "";

  /** The tags of a flat prefix, or a tree node's thread ids in ascending order. */
  int[] tags = Prefix.NO_TAGS;

  PackedEntry inclusive = PackedEntry.NONE;
  PackedEntry exclusive = PackedEntry.NONE;

  TimemoryRecord(int parent) {
    this.parent = parent;
  }
}
