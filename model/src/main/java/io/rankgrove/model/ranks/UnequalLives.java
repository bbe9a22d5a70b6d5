package io.rankgrove.model.ranks;

import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.read.RankLoads;
import java.util.DoubleSummaryStatistics;

/** Profiling agents start and stop at any time, so a rank may have more work for running longer. */
final class UnequalLives {
  private UnequalLives() {}

  /** The seconds of work that the differences between the ranks' covered times can explain. */
  static double explainedSeconds(RankLoads loads) {
    DoubleSummaryStatistics lives = new DoubleSummaryStatistics();
    double highestRate = 0;
    for (RankLoads.Rank rank : loads.ranks()) {
      double life = 0;
      double work = 0;
      for (int at = 0; at < loads.windows().size(); at++) {
        Interval window = loads.windows().get(at);
        if (!Double.isNaN(rank.work()[at])) {
          life +=
              Math.max(1, Math.min(window.endMs(), rank.mergedUntilMs()) - window.startMs()) / 1e3;
          work += rank.work()[at];
        }
      }
      if (life > 0) {
        lives.accept(life);
        highestRate = Math.max(highestRate, work / life);
      }
    }
    return lives.getCount() == 0 ? 0 : highestRate * (lives.getMax() - lives.getMin());
  }
}
