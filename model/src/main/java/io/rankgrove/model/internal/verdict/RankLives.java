package io.rankgrove.model.internal.verdict;

import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.read.RankLoads;
import java.time.Duration;
import java.util.stream.IntStream;

/**
 * In which windows the ranks ran. Those of a parallel job all run throughout, but profiling agents
 * start, pause and stop at any time, and a redeployment replaces them all.
 */
final class RankLives {
  private final RankLoads loads;
  private final boolean arePushed;

  /** Of a pushed job, by the ranks' positions. */
  private final int[] firstWindows;

  /** A rank whose loads end before this has stopped; the others may only be late. */
  private final long stoppedBeforeMs;

  RankLives(RankLoads loads) {
    this.loads = loads;
    arePushed = loads.status().isPushed();
    firstWindows =
        !arePushed ? new int[0] : loads.ranks().stream().mapToInt(RankLives::firstWindow).toArray();
    stoppedBeforeMs =
        loads.ranks().stream().mapToLong(RankLoads.Rank::mergedUntilMs).max().orElse(0)
            - loads.status().endingSilence().orElse(Duration.ZERO).toMillis();
  }

  /** Whether a rank's load is that of the whole window, as far as can be known. */
  boolean covers(int position, int at) {
    RankLoads.Rank rank = loads.ranks().get(position);
    Interval window = loads.windows().get(at);
    if (rank.mergedUntilMs() < window.endMs()) {
      return false;
    }
    if (!arePushed) {
      return true;
    }
    double[] work = rank.work();
    boolean begins =
        at == 0 ? window.startMs() <= loads.status().startedMs() : Double.isNaN(work[at - 1]);
    boolean pauses =
        at + 1 < work.length && Double.isNaN(work[at + 1]) && rank.mergedUntilMs() > window.endMs();
    return !begins && !pauses;
  }

  /** How many ranks should have a load for the window, by now or later. */
  int expected(int at) {
    if (!arePushed) {
      return loads.ranks().size();
    }
    long leastUntilMs = Math.min(stoppedBeforeMs, loads.windows().get(at).endMs());
    int count = 0;
    for (int position = 0; position < firstWindows.length; position++) {
      boolean hasStopped = loads.ranks().get(position).mergedUntilMs() < leastUntilMs;
      count += firstWindows[position] <= at && !hasStopped ? 1 : 0;
    }
    return count;
  }

  private static int firstWindow(RankLoads.Rank rank) {
    return IntStream.range(0, rank.work().length)
        .filter(at -> !Double.isNaN(rank.work()[at]))
        .findFirst()
        .orElse(rank.work().length);
  }
}
