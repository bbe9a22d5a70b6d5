package io.rankgrove.merge.internal.store;

import io.rankgrove.model.internal.history.HistoryExtent;
import io.rankgrove.model.internal.history.HistoryTable;
import io.rankgrove.model.internal.history.Interval;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalInt;
import java.util.TreeMap;

/**
 * Joins the windows of paths that have become old, a thread at a time. All ranks at once could hold
 * up other jobs for many seconds. Readers add up narrow windows themselves, so a join may stop
 * anywhere, and what is left to do follows from the store alone. Used by the task's thread.
 */
public final class PathJoiner {
  private final StoredPaths paths;

  /** For each window that has grown, the others that it takes in. */
  private final NavigableMap<Integer, List<Integer>> joins = new TreeMap<>();

  private boolean planned;
  private long earnedSteps;

  /** Where the first of the joins goes on. */
  private int nextRank;

  public PathJoiner(StoredPaths paths) {
    this.paths = paths;
  }

  public void windowsChanged() {
    planned = false;
  }

  /** Earns a step, so joins keep pace with the writes and spread over a round of checkpoints. */
  public void windowStored() {
    earnedSteps++;
  }

  public void maybeStep(HistoryExtent extent) {
    if (earnedSteps == 0 || !extent.hasWidenedPaths()) {
      earnedSteps = 0;
      return;
    }
    earnedSteps--;
    if (!planned) {
      planned = true;
      nextRank = 0;
      joins.clear();
      joins.putAll(extent.joinsOf(HistoryTable.PATHS, paths.windows(Interval.ALWAYS)));
    }
    while (!joins.isEmpty()) {
      Map.Entry<Integer, List<Integer>> join = joins.firstEntry();
      OptionalInt moved = paths.moveOneThread(join.getValue(), join.getKey(), nextRank);
      nextRank = moved.orElse(0);
      if (moved.isPresent()) {
        return;
      }
      joins.remove(join.getKey());
    }
    earnedSteps = 0;
  }
}
