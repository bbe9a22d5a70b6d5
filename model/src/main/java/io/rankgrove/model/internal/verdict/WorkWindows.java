package io.rankgrove.model.internal.verdict;

import io.rankgrove.model.internal.read.RankLoads;
import java.util.Arrays;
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
    boolean hasMixed =
        loads.ranks().stream().anyMatch(rank -> Arrays.stream(rank.mixed()).anyMatch(s -> s > 0));
    withMixedAsWaiting = hasMixed ? WindowWork.of(loads, false) : List.of();
  }
}
