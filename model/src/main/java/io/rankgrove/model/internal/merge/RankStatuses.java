package io.rankgrove.model.internal.merge;

import io.rankgrove.model.RankFailure;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.Sender;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out a rank's status from the ledgers of all its sources and threads. */
final class RankStatuses {
  private RankStatuses() {}

  /** A process's report of an exception or a signal says more than the exit code that follows. */
  private static final Comparator<RankFailure> EARLIEST =
      Comparator.comparingLong(RankFailure::timeMs)
          .thenComparing(failure -> failure.kind() == RankFailure.Kind.EXIT)
          .thenComparing(RankFailure::detail);

  /**
   * One source of the rank.
   *
   * @param startedMs by the sender's clock, or 0
   * @param diedMs by the sender's clock, or 0
   */
  private record Life(
      long firstHeard,
      long lastHeard,
      long startedMs,
      long diedMs,
      boolean finished,
      @Nullable RankFailure failure) {

    static Life of(SenderLedger ledger) {
      RankFailure failure = ledger.failure;
      long diedMs = failure == null ? 0 : failure.timeMs();
      if (failure != null && diedMs == 0) {
        failure =
            new RankFailure(failure.rank(), failure.kind(), failure.detail(), ledger.updatedMs);
      }
      return new Life(
          ledger.firstHeard, ledger.lastHeard, ledger.startedMs, diedMs, ledger.finished, failure);
    }

    Life plus(Life other) {
      return new Life(
          Math.min(firstHeard, other.firstHeard),
          Math.max(lastHeard, other.lastHeard),
          PartitionCounters.earliest(startedMs, other.startedMs),
          PartitionCounters.earliest(diedMs, other.diedMs),
          finished || other.finished,
          Stream.concat(Stream.ofNullable(failure), Stream.ofNullable(other.failure))
              .min(EARLIEST)
              .orElse(null));
    }

    /**
     * Goes by the senders' clocks where it can. Spools arrive in any order, and a second recorder
     * of the same process may be heard from only after the first has died.
     */
    boolean isRestartOf(Life died) {
      boolean hasTimes = startedMs > 0 && died.diedMs > 0;
      return firstHeard != died.firstHeard
          && (hasTimes
              ? startedMs >= died.diedMs && startedMs > died.startedMs
              : firstHeard > died.lastHeard);
    }
  }

  private record ThreadMetric(int thread, int metricId) {}

  static RankStatus status(List<SenderLedger> ledgers) {
    SenderLedger first = ledgers.get(0);
    // The usual rank, of which a listing of jobs goes through thousands.
    if (ledgers.size() == 1 && first.failure == null) {
      return new RankStatus(
          first.sender.rank(), first.host, 1, 1, first.finished, first.updatedMs, Optional.empty());
    }
    SenderLedger latest =
        Collections.max(ledgers, Comparator.comparingLong(ledger -> ledger.lastHeard));
    int threads = (int) ledgers.stream().mapToInt(l -> l.sender.thread()).distinct().count();
    List<Life> current = currentLives(ledgers);
    Optional<RankFailure> failure =
        current.stream().flatMap(life -> Stream.ofNullable(life.failure)).min(EARLIEST);
    return new RankStatus(
        latest.sender.rank(),
        latest.host,
        threads,
        lives(ledgers),
        failure.isEmpty() && isFinished(current),
        latest.updatedMs,
        failure);
  }

  /**
   * Files of one run are several sources too, but they hold different metrics or threads. Pushed
   * snapshots have a source for each set of labels, and outlast a restart.
   */
  private static int lives(List<SenderLedger> ledgers) {
    if (ledgers.size() == 1) {
      return 1;
    }
    Map<ThreadMetric, Integer> sources = new HashMap<>();
    for (SenderLedger ledger : ledgers) {
      if (!ledger.sentDeltas && Sender.isPushed(ledger.sender.source())) {
        continue;
      }
      ledger.visibleMetrics().stream()
          .forEach(
              id -> sources.merge(new ThreadMetric(ledger.sender.thread(), id), 1, Integer::sum));
    }
    return sources.values().stream().max(Integer::compare).orElse(1);
  }

  /** Every life but those that failed and were then restarted. */
  private static List<Life> currentLives(List<SenderLedger> ledgers) {
    Map<String, Life> bySource = new HashMap<>();
    ledgers.forEach(ledger -> bySource.merge(ledger.sender.source(), Life.of(ledger), Life::plus));
    Collection<Life> all = bySource.values();
    return all.stream()
        .filter(life -> life.failure == null || all.stream().noneMatch(it -> it.isRestartOf(life)))
        .toList();
  }

  /** A life that died without a last fragment stops counting once a later life has finished. */
  private static boolean isFinished(List<Life> lives) {
    long latestFinishedStart =
        lives.stream().filter(Life::finished).mapToLong(Life::firstHeard).max().orElse(-1);
    return !lives.isEmpty()
        && lives.stream().allMatch(life -> life.finished || life.lastHeard < latestFinishedStart);
  }
}
