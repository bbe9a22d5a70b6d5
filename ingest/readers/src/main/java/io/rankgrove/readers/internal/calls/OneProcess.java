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
  private static final int MOST_THREADS_NAMED = 256;
  private static final int LONGEST_THREAD_NAME = 60;

  /** A thread's name goes into the metadata. */
  public record NamedThread(String name, StackTree tree) {}

  private OneProcess() {}

  /** What to call the file in a warning, such as "the profile of rank 3". */
  public static String subject(String kind, OptionalInt rank) {
    return "the " + kind + (rank.isPresent() ? " of rank " + rank.getAsInt() : "");
  }

  /** For a profile that does not tell threads apart. */
  public static void send(
      OptionalInt rank, Shape shape, List<MetricColumn> columns, FragmentMaker out) {
    out.metadata(Fragment.INDEX, rank.isPresent() ? "node,rank" : "node");
    out.add(rank.orElse(0), 0, shape, columns);
  }

  /** For a profile with a tree per thread, which are numbered in this order. */
  public static void sendThreads(
      OptionalInt rank, List<NamedThread> threads, List<Metric> metrics, FragmentMaker out) {
    out.metadata(Fragment.INDEX, rank.isPresent() ? "node,rank,thread" : "node,thread");
    String owner = rank.isPresent() ? "rank." + rank.getAsInt() + "." : "";
    for (int thread = 0; thread < Math.min(threads.size(), MOST_THREADS_NAMED); thread++) {
      String name = threads.get(thread).name;
      out.metadata(
          owner + "thread." + thread,
          name.substring(0, Math.min(name.length(), LONGEST_THREAD_NAME)));
    }
    for (int thread = 0; thread < threads.size(); thread++) {
      StackTree tree = threads.get(thread).tree;
      out.add(rank.orElse(0), thread, tree.shape(), tree.columns(metrics));
    }
  }
}
