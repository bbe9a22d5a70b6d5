package io.rankgrove.model.internal.merge;

import io.rankgrove.model.RankStatus;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Works out a rank's status from the ledgers of all its sources and threads. */
final class RankStatuses {
  private RankStatuses() {}

  private record Life(long firstHeard, long lastHeard, boolean finished) {
    Life plus(Life other) {
      return new Life(
          Math.min(firstHeard, other.firstHeard),
          Math.max(lastHeard, other.lastHeard),
          finished || other.finished);
    }
  }

  private record ThreadMetric(int thread, int metricId) {}

  static RankStatus status(List<SenderLedger> ledgers) {
    SenderLedger latest =
        Collections.max(ledgers, Comparator.comparingLong(ledger -> ledger.lastHeard));
    int threads = (int) ledgers.stream().mapToInt(l -> l.sender.thread()).distinct().count();
    return new RankStatus(
        latest.sender.rank(),
        latest.host,
        threads,
        lives(ledgers),
        isFinished(ledgers),
        latest.updatedMs);
  }

  /** Files of one run are several sources too, but they hold different metrics or threads. */
  private static int lives(List<SenderLedger> ledgers) {
    if (ledgers.size() == 1) {
      return 1;
    }
    Map<ThreadMetric, Integer> sources = new HashMap<>();
    for (SenderLedger ledger : ledgers) {
      ledger.visibleMetrics().stream()
          .forEach(
              id -> sources.merge(new ThreadMetric(ledger.sender.thread(), id), 1, Integer::sum));
    }
    return sources.values().stream().max(Integer::compare).orElse(1);
  }

  /** A life that died without a last fragment stops counting once a later life has finished. */
  private static boolean isFinished(List<SenderLedger> ledgers) {
    Map<String, Life> lives = new HashMap<>();
    for (SenderLedger ledger : ledgers) {
      Life life = new Life(ledger.firstHeard, ledger.lastHeard, ledger.finished);
      lives.merge(ledger.sender.source(), life, Life::plus);
    }
    long latestFinishedStart =
        lives.values().stream().filter(Life::finished).mapToLong(Life::firstHeard).max().orElse(-1);
    return lives.values().stream()
        .allMatch(life -> life.finished || life.lastHeard < latestFinishedStart);
  }
}
