package io.rankgrove.model.internal.verdict;

import io.rankgrove.model.internal.read.RankLoads;
import java.util.List;

/** A job's loads, as the windows in which its ranks can be compared. */
public final class WorkWindows {
  final RankLoads loads;
  final List<WindowWork> withMixedAsWork;

  /** Where a mixed region hides the waiting, only the work outside it differs. Else empty. */
  final List<WindowWork> withMixedAsWaiting;

  public WorkWindows(RankLoads loads) {
    this.loads = loads;
    withMixedAsWork = WindowWork.of(loads, true);
    boolean hasMixed = loads.ranks().stream().anyMatch(WorkWindows::hasMixed);
    withMixedAsWaiting = hasMixed ? WindowWork.of(loads, false) : List.of();
  }

  private static boolean hasMixed(RankLoads.Rank rank) {
    for (double seconds : rank.mixed()) {
      if (seconds > 0) {
        return true;
      }
    }
    return false;
  }
}
