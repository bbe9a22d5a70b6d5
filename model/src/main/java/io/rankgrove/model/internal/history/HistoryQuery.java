package io.rankgrove.model.internal.history;

import java.util.OptionalInt;

/**
 * Chooses the stored windows of one table that start in an interval.
 *
 * @param rank the only one whose paths are wanted; the other tables ignore it
 */
public record HistoryQuery(HistoryTable table, Interval starts, OptionalInt rank) {
  public HistoryQuery(HistoryTable table, Interval starts) {
    this(table, starts, OptionalInt.empty());
  }

  public boolean wantsRank(int number) {
    return rank.isEmpty() || rank.getAsInt() == number;
  }
}
