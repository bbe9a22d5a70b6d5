package io.rankgrove.readers.internal.caliper;

/** Takes what a parser finds in one of Caliper's syntaxes. */
interface SnapshotHandler {
  /** Whether records are of use; if not, a parser need only find the globals. */
  boolean wantsRecords();

  /** Comes before the first record with a number of this attribute. */
  void declare(Attribute attribute);

  /** The position of a region or function under a position or {@link Shape#ROOT}. */
  int child(int parent, String label);

  void add(Snapshot record);
}
