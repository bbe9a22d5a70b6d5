package io.rankgrove.readers.internal.calls;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.readers.internal.FragmentMaker;
import java.util.List;
import java.util.OptionalInt;

/** Sends the trees of a file that holds one process. */
public final class OneProcess {
  private OneProcess() {}

  /** For a profile that does not tell threads apart. */
  public static void send(
      OptionalInt rank, Shape shape, List<MetricColumn> columns, FragmentMaker out) {
    out.metadata(Fragment.INDEX, rank.isPresent() ? "node,rank" : "node");
    out.add(rank.orElse(0), 0, shape, columns);
  }

  /** For a profile with a tree per thread, which are numbered in this order. */
  public static void sendThreads(
      OptionalInt rank, List<StackTree> threads, List<Metric> metrics, FragmentMaker out) {
    out.metadata(Fragment.INDEX, rank.isPresent() ? "node,rank,thread" : "node,thread");
    for (int thread = 0; thread < threads.size(); thread++) {
      StackTree tree = threads.get(thread);
      out.add(rank.orElse(0), thread, tree.shape(), tree.columns(metrics));
    }
  }
}
