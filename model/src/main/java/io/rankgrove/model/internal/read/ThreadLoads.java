package io.rankgrove.model.internal.read;

import io.rankgrove.model.Combine;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.tree.Activities;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.model.internal.tree.Load;
import java.util.Arrays;
import java.util.List;

/** One thread's seconds of work and waiting in each window, while they are read. */
final class ThreadLoads {
  /** A listener too may work for this long, before it first waits. */
  private static final double START_SECONDS = 0.1;

  private final double[][] seconds = new double[Load.values().length][];
  private long untilMs;
  private boolean synchronises;

  ThreadLoads(int windowCount) {
    Arrays.setAll(seconds, load -> Cells.absent(windowCount));
  }

  void add(int window, Load load, double more) {
    of(load)[window] = Combine.SUM.apply(of(load)[window], more);
    synchronises |= load == Load.MIXED && more > 0;
  }

  void reaches(long endMs, boolean exchanges) {
    untilMs = Math.max(untilMs, endMs);
    synchronises |= exchanges;
  }

  boolean synchronises() {
    return synchronises;
  }

  /** A hang does not turn a thread that has worked before it into a listener. */
  boolean doesMoreThanListen(double stayedSeconds) {
    double work = sum(Load.WORK);
    double total = work + sum(Load.WAITING) + sum(Load.MIXED);
    return Activities.doesMoreThanListen(work, total - (work > START_SECONDS ? stayedSeconds : 0));
  }

  /**
   * Only the deltas in which a further thread waited are kept, so it has worked for the rest of the
   * time. Until its first exchange, the main thread tells for how long the rank has run.
   */
  void fillGaps(List<Interval> windows, ThreadLoads main) {
    boolean hasBegun = false;
    for (int at = 0; at < windows.size() && windows.get(at).startMs() < untilMs; at++) {
      Interval window = windows.get(at);
      double elapsed =
          hasBegun ? (Math.min(window.endMs(), untilMs) - window.startMs()) / 1e3 : main.total(at);
      if (!Double.isNaN(total(at))) {
        hasBegun = true;
        add(at, Load.WORK, elapsed > total(at) ? elapsed - total(at) : 0);
      } else {
        for (Load load : Load.values()) {
          of(load)[at] = hasBegun ? load == Load.WORK ? elapsed : 0 : main.of(load)[at];
        }
      }
    }
  }

  RankLoads.Rank as(int rank, int thread) {
    return new RankLoads.Rank(
        rank, thread, untilMs, of(Load.WORK), of(Load.WAITING), of(Load.MIXED));
  }

  private double total(int window) {
    return of(Load.WORK)[window] + of(Load.WAITING)[window] + of(Load.MIXED)[window];
  }

  private double sum(Load load) {
    return Arrays.stream(of(load)).filter(Double::isFinite).sum();
  }

  private double[] of(Load load) {
    return seconds[load.ordinal()];
  }
}
