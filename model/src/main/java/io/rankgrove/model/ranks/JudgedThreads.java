package io.rankgrove.model.ranks;

import io.rankgrove.model.Metric;
import io.rankgrove.model.Node;
import io.rankgrove.model.internal.assemble.Measure;
import io.rankgrove.model.internal.read.ResolvedRank;
import io.rankgrove.model.internal.tree.Activities;
import io.rankgrove.model.internal.tree.Activity;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.model.internal.tree.Load;
import io.rankgrove.model.internal.tree.TimeMetrics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads each rank by the thread through which it synchronises. Loader workers and idle helpers hold
 * nobody up, unless that thread waits for them, and then its own time shows it.
 */
final class JudgedThreads {
  private final CallTree tree;
  private final Activities activities;
  private final @Nullable Measure exclusive;
  private final boolean isTime;
  private final boolean isCpuTime;
  private final boolean takesListeners;
  private final BitSet reached = new BitSet();

  private final BitSet kernels = new BitSet();

  /** Most nodes are work and nothing else, and this is asked for each value of each rank. */
  private boolean[] isPlain = {};

  private boolean sampled;
  private boolean offloads;
  private boolean usesGpu;
  private int known;
  private int workingBesideMain;
  private int listeningBesideMain;

  /** A rank's time, and the exclusive values that explain it, at ascending tree ids. */
  record Reading(RankTime time, int[] nodes, double[] values) {}

  JudgedThreads(
      CallTree tree, Activities activities, @Nullable Measure exclusive, boolean takesListeners) {
    this.exclusive = exclusive;
    isTime = exclusive != null && exclusive.isTime();
    isCpuTime = exclusive != null && TimeMetrics.isCpuTime(exclusive.stored());
    this.takesListeners = takesListeners;
    this.tree = tree;
    this.activities = activities;
  }

  /** Null if the rank has no values of the measure. */
  @Nullable Reading read(ResolvedRank rank) {
    if (exclusive == null) {
      return null;
    }
    update();
    if (!isTime) {
      Cells all = exclusive.ofRank(rank);
      return all == null ? null : new ThreadSums(all, exclusive).reading(rank.rank(), true);
    }
    List<ThreadSums> threads = new ArrayList<>();
    for (Map<Metric, Cells> thread : rank.threads().values()) {
      Cells cells = exclusive.ofThread(thread);
      if (cells != null && cells.size() > 0) {
        threads.add(new ThreadSums(cells, exclusive));
      }
    }
    if (threads.isEmpty()) {
      return null;
    }
    if (threads.size() > 1 && threads.stream().skip(1).anyMatch(thread -> thread.offloaded > 0)) {
      offloads = true;
      Cells all = exclusive.ofRank(rank);
      return all == null
          ? null
          : new Reading(offloading(rank.rank(), threads), all.nodes(), exclusive.inUnit(all));
    }
    // The samplers count blocked time too, which other profilers of CPU time leave out.
    boolean onlyRunning = !sampled && isCpuTime;
    ThreadSums judged = synchronising(threads, onlyRunning);
    for (int i = 0; sampled && i < judged.nodes.length; i++) {
      for (int at = judged.nodes[i]; at >= 0 && !reached.get(at); at = tree.parent(at)) {
        reached.set(at);
      }
    }
    // A single tree of CPU time may hold all threads, whose workers spin while the rank waits.
    return judged.reading(rank.rank(), !onlyRunning || threads.size() > 1);
  }

  /** Whether any node comes from samples. */
  boolean isSampled() {
    update();
    return sampled;
  }

  /** Whether any rank's collectives ran beside its main thread. */
  boolean offloads() {
    return offloads;
  }

  /** Whether the samples are of a job that trains on GPUs. */
  boolean usesGpu() {
    return usesGpu;
  }

  /** Whether it is a node of a sampled job that no judged thread ran. */
  boolean isBackground(int node) {
    return !reached.isEmpty() && !reached.get(node);
  }

  /** Whether the ranks must be read again, by one that takes listeners. */
  boolean hasLeftOutListeners() {
    return !takesListeners && Activities.takesListeners(workingBesideMain, listeningBesideMain);
  }

  private ThreadSums synchronising(List<ThreadSums> threads, boolean onlyRunning) {
    ThreadSums main = threads.get(0);
    if (threads.size() == 1 || main.exchanged || main.mixed > 0) {
      return main;
    }
    List<ThreadSums> exchanging = threads.stream().filter(thread -> thread.exchanged).toList();
    for (ThreadSums thread : exchanging) {
      if (Activities.doesMoreThanListen(thread.work, thread.total())) {
        workingBesideMain++;
        return thread;
      }
    }
    listeningBesideMain += exchanging.isEmpty() ? 0 : 1;
    if (takesListeners && !exchanging.isEmpty()) {
      return exchanging.get(0);
    }
    return onlyRunning
        ? Collections.max(threads, Comparator.comparingDouble(ThreadSums::total))
        : main;
  }

  /**
   * A trace does not show where the main thread waits for a collective that runs beside it. But the
   * collective lasts until the last rank has joined, so its length stands for the waiting.
   */
  private static RankTime offloading(int rank, List<ThreadSums> threads) {
    ThreadSums main = threads.get(0);
    double collectives = threads.stream().skip(1).mapToDouble(thread -> thread.offloaded).sum();
    double onDevice = threads.stream().mapToDouble(thread -> thread.inKernels).max().orElseThrow();
    double work = Math.max(onDevice, main.total() - Math.max(main.waiting, collectives));
    return new RankTime(rank, work, main.total() > work ? main.total() - work : collectives, 0);
  }

  private void update() {
    if (isPlain.length < tree.size()) {
      isPlain = Arrays.copyOf(isPlain, Math.max(tree.size(), 2 * isPlain.length));
    }
    for (; known < tree.size(); known++) {
      Node node = tree.node(known);
      sampled |= node.isSampled();
      usesGpu |= activities.of(known) == Activity.GPU_BACKWARD;
      boolean waits = activities.of(known).load() == Load.WAITING;
      kernels.set(known, !waits && Activity.isKernel(node));
      isPlain[known] = activities.of(known) == Activity.WORK && !kernels.get(known);
    }
  }

  private final class ThreadSums {
    final int[] nodes;
    final double[] values;
    double work;
    double waiting;
    double mixed;
    boolean exchanged;

    /** Parts of the work. */
    double forThreads;

    double inKernels;

    /** Part of the waiting. */
    double offloaded;

    ThreadSums(Cells cells, Measure measure) {
      nodes = cells.nodes();
      values = measure.inUnit(cells);
      double plainWork = 0;
      for (int i = 0; i < nodes.length; i++) {
        if (!Double.isFinite(values[i])) {
          continue;
        }
        if (isPlain[nodes[i]]) {
          plainWork += values[i];
        } else {
          add(nodes[i], values[i]);
        }
      }
      work += plainWork;
    }

    private void add(int node, double value) {
      Activity activity = activities.of(node);
      switch (activity.load()) {
        case WORK -> {
          work += value;
          forThreads += activity == Activity.THREAD_WAIT ? value : 0;
          inKernels += kernels.get(node) ? value : 0;
        }
        case WAITING -> {
          waiting += value;
          offloaded += activity == Activity.OFFLOADED_WAIT ? value : 0;
          exchanged |= activities.isExchange(node);
        }
        case MIXED -> mixed += value;
      }
    }

    double total() {
      return work + waiting + mixed;
    }

    Reading reading(int rank, boolean waitsForThreadsCount) {
      double own = waitsForThreadsCount ? work : work - forThreads;
      return new Reading(new RankTime(rank, own, waiting, mixed), nodes, values);
    }
  }
}
