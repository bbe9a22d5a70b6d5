package io.rankgrove.model.internal.verdict;

import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.read.RankLoads;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Profiling agents start and stop at any time, so a rank may have more work for running longer. */
public final class UnequalLives {
  private UnequalLives() {}

  /**
   * The seconds of work of each rank, had it worked like the median rank while it did not run. So a
   * short life has little weight. Empty if the ranks have hardly run at the same time.
   */
  public static Map<Integer, Double> evenedWork(RankLoads loads) {
    List<WindowWork> windows = WindowWork.comparable(loads, true);
    long comparedMs = windows.stream().mapToLong(WindowWork::lengthMs).sum();
    long wholeMs = loads.windows().stream().mapToLong(Interval::lengthMs).sum();
    if (comparedMs < Math.min(Stragglers.DEFAULT_DURATION.toMillis(), wholeMs / 2)) {
      return Map.of();
    }
    double usual = windows.stream().mapToDouble(window -> window.spread().median()).sum();
    Map<Integer, Double> evened = new HashMap<>();
    for (WindowWork window : windows) {
      for (int position = 0; position < window.work().length; position++) {
        double excess = window.work()[position] - window.spread().median();
        if (!Double.isNaN(excess)) {
          int rank = loads.ranks().get(position).rank();
          evened.put(rank, evened.getOrDefault(rank, usual) + excess);
        }
      }
    }
    return evened;
  }
}
