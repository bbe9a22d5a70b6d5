package io.rankgrove.readers.internal.caliper;

import java.util.HashSet;
import java.util.OptionalInt;
import java.util.Set;

/** Finds out whether a file holds one rank. It stops asking for records at the second. */
final class RankSurvey implements SnapshotHandler {
  private final Set<Integer> ranks = new HashSet<>();
  private final boolean looksAtRecords;

  RankSurvey(boolean looksAtRecords) {
    this.looksAtRecords = looksAtRecords;
  }

  /** The rank that every record with one has. */
  OptionalInt onlyRank() {
    return ranks.size() == 1 ? OptionalInt.of(ranks.iterator().next()) : OptionalInt.empty();
  }

  boolean sawNoRank() {
    return ranks.isEmpty();
  }

  @Override
  public boolean wantsRecords() {
    return looksAtRecords && ranks.size() < 2;
  }

  @Override
  public void declare(Attribute attribute) {}

  /** It keeps no tree, so every node has the one position. */
  @Override
  public int child(int parent, String label) {
    return 0;
  }

  @Override
  public void add(Snapshot record) {
    record.place(Attribute.RANK).ifPresent(ranks::add);
  }
}
