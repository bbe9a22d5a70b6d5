package io.rankgrove.model.internal.history;

import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.merge.InclusiveExclusiveDeriver;
import io.rankgrove.model.internal.tree.Activities;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.model.internal.tree.Load;

/** Divides a delta's time into work and waiting, for one dictionary. Not thread-safe. */
final class LoadMeter {
  private static final int LOADS = Load.values().length;

  private final Activities activities;
  private final InclusiveExclusiveDeriver deriver;

  LoadMeter(CallTree dictionary) {
    activities = new Activities(dictionary);
    deriver = new InclusiveExclusiveDeriver(dictionary);
  }

  /**
   * Whether a delta's loads are kept. Those of a further thread are only while it waits for other
   * ranks, so that workers cost nothing, and a replay needs no memory of earlier deltas.
   */
  boolean keeps(int thread, Cells cells) {
    return thread == Activities.MAIN_THREAD || activities.hasExchange(cells.nodes());
  }

  LoadCells measure(int rank, Metric metric, Cells cells, long untilMs) {
    Cells exclusive = metric.inclusive() ? deriver.derive(cells, true) : cells;
    int[] nodes = exclusive.nodes();
    double[] values = exclusive.values();
    double[] times = new double[LOADS];
    // Most nodes are work, and a sum in a register is several times as fast as one in the array.
    double work = 0;
    double exchanging = 0;
    for (int i = 0; i < nodes.length; i++) {
      double value = Double.isNaN(values[i]) ? 0 : values[i];
      Load load = activities.of(nodes[i]).load();
      if (load == Load.WORK) {
        work += value;
      } else {
        times[load.ordinal()] += value;
        exchanging += activities.isExchange(nodes[i]) ? value : 0;
      }
    }
    times[Load.WORK.ordinal()] = work;
    return LoadCells.of(rank, times, exchanging, untilMs);
  }
}
