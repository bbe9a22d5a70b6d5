package io.rankgrove.model.internal.merge;

import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.tree.SampledNodes;
import io.rankgrove.model.internal.tree.TimeMetrics;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Tells from a delta whether its thread did anything but stay in its open call. */
final class ThreadProgress {
  private static final Pattern POLLS =
      Pattern.compile("MPI_(Test|Im?probe|Request_get_status|Parrived|Win_test)");

  private ThreadProgress() {}

  /** Only a delta's laps can show that no call ended, be it the open one or one of its callees. */
  static boolean mayHaveMoved(Fragment fragment) {
    int open = fragment.openNode();
    if (open == Fragment.NOTHING_OPEN || fragment.cumulative()) {
      return true;
    }
    if (fragment.shape().node(open).isSampled()) {
      return !wasOnlyBlocked(fragment);
    }
    for (MetricColumn column : fragment.columns()) {
      double[] laps = column.fields().get(Field.LAPS);
      if (laps != null) {
        for (int node = 0; node < laps.length; node++) {
          if (node != open && laps[node] > 0) {
            return true;
          }
        }
        // A thread that polls for most of its time, and finishes no other call, waits in that poll.
        return laps[open] > 0 && !(isPoll(fragment) && shareOfOpenCall(fragment) > 0.5);
      }
    }
    // The native recorder leaves out the laps of a sampled tree in which no call has finished.
    Shape shape = fragment.shape();
    return IntStream.range(0, shape.size()).noneMatch(node -> shape.node(node).isSampled())
        || !(shareOfOpenCall(fragment) > 0.9);
  }

  private static boolean isPoll(Fragment fragment) {
    return POLLS.matcher(fragment.shape().node(fragment.openNode()).name()).lookingAt();
  }

  /** Of the thread's time in this delta; NaN if that is not known. */
  private static double shareOfOpenCall(Fragment fragment) {
    for (MetricColumn column : fragment.columns()) {
      double[] values = column.fields().get(Field.VALUE);
      if (values != null
          && !column.metric().inclusive()
          && TimeMetrics.isWallTime(column.metric())) {
        return values[fragment.openNode()] / Arrays.stream(values).filter(v -> v > 0).sum();
      }
    }
    return Double.NaN;
  }

  /**
   * Frames have no laps, and a loop is sampled at the same stack again and again. So a thread is
   * known to have stayed only if it was blocked there, and was seen nowhere else.
   */
  private static boolean wasOnlyBlocked(Fragment fragment) {
    Shape shape = fragment.shape();
    int open = fragment.openNode();
    if (fragment.partCount() > 1 || !SampledNodes.isBlocked(shape.node(open))) {
      return false;
    }
    for (MetricColumn column : fragment.columns()) {
      double[] values = column.fields().get(Field.VALUE);
      double[] laps = column.fields().get(Field.LAPS);
      boolean exclusive = !column.metric().inclusive();
      for (int node = 0; node < shape.size(); node++) {
        // Rounding leaves crumbs in the exclusive values of the frames above.
        boolean ran =
            exclusive && values != null && values[node] > 1e-6 && shape.node(node).isSampled();
        if (node != open && (ran || (laps != null && laps[node] > 0))) {
          return false;
        }
      }
    }
    return true;
  }
}
