package io.rankgrove.bench;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.model.frame.Collapse;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.assemble.FrameAssembler;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.tree.Cells;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Seeded jobs in which every rank sends a delta each second, of two metrics with laps and per-call
 * statistics. It adds up what it has made. Not thread-safe.
 */
final class Workload {
  /** The name of the first job. */
  static final String JOB = "bench";

  private static final long NS_PER_SECOND = 1_000_000_000;
  private static final List<Metric> METRICS = List.of(seconds("wall"), seconds("cpu"));
  private static final long SEED = 1;
  private static final int PARENT_WITHIN = 40;
  private static final int MAX_LAPS = 100;
  private static final int MAX_CALL_NS = 1_000_000;
  private static final int RANKS_PER_HOST = 64;

  private final SplittableRandom random = new SplittableRandom(SEED);
  private final WorkloadSpec load;
  private final Tree whole;

  /** By job, metric and node, in nanoseconds: whole numbers whose sums are exact in any order. */
  private final double[][][] totals;

  /** Far enough back for every round to be over when it arrives. */
  private final long startNs = (System.currentTimeMillis() - 60_000) * 1_000_000;

  private int rounds;
  private long records;

  /**
   * @param nodes the number in the label at each position, or -1 for a mere ancestor
   */
  private record Tree(Shape shape, int[] nodes) {}

  Workload(WorkloadSpec load) {
    this.load = load;
    whole = randomTree(SEED);
    totals = new double[load.jobs()][METRICS.size()][load.nodes()];
  }

  /** How many have been made. A record is one node's numbers of one metric. */
  long records() {
    return records;
  }

  /** Makes the next delta of every rank. */
  void nextRound(Consumer<Fragment> action) {
    for (int job = 0; job < load.jobs(); job++) {
      for (int rank = 0; rank < load.ranks(); rank++) {
        action.accept(delta(job, rank));
      }
    }
    rounds++;
  }

  /** Throws unless each job, collapsed over all ranks, holds just what was made. */
  void check(Function<String, JobData> jobs, double relativeTolerance) {
    Scope scope = Scope.ALL.withoutStatistics().collapsed(Collapse.ALL);
    for (int job = 0; job < load.jobs(); job++) {
      GraphFrame frame = FrameAssembler.assemble(jobs.apply(name(job)), scope, Limits.DEFAULT);
      for (int metric = 0; metric < METRICS.size(); metric++) {
        check(frame, METRICS.get(metric).name(), totals[job][metric], relativeTolerance);
      }
    }
  }

  private static void check(GraphFrame frame, String metric, double[] sentNs, double tolerance) {
    Map<String, Double> byLabel = new HashMap<>();
    Column column = frame.column(metric);
    for (int row = 0; row < frame.rows().size(); row++) {
      byLabel.merge(
          frame.graph().node(frame.rows().node(row)).label(), column.get(row), Double::sum);
    }
    for (int node = 0; node < sentNs.length; node++) {
      double merged = byLabel.getOrDefault(label(node), Double.NaN);
      double sent = sentNs[node] / NS_PER_SECOND;
      if (!(Math.abs(merged - sent) <= tolerance * sent)) {
        throw new OperationFailedException(
            "the merge is wrong: %s of %s is %s, but %s was sent"
                .formatted(metric, label(node), merged, sent));
      }
    }
  }

  private Fragment delta(int job, int rank) {
    Tree tree =
        switch (load.variety()) {
          case OWN_TREES -> randomTree(SEED + rank);
          case RANDOM_TENTHS -> rounds == 0 ? whole : randomTenth();
          default -> whole;
        };
    long endNs = startNs + (rounds + 1) * NS_PER_SECOND + rank * NS_PER_SECOND / load.ranks();
    boolean bringsThePast =
        load.variety() == WorkloadSpec.Variety.LONG_HISTORY
            && rounds == 0
            && rank % RANKS_PER_HOST == 0;
    return Fragment.builder(name(job), "bench", rounds)
        .rank(rank)
        .rankCount(load.ranks())
        .host("node" + rank / RANKS_PER_HOST)
        .span(endNs - (bringsThePast ? Duration.ofDays(1).toNanos() : NS_PER_SECOND), endNs)
        .shape(tree.shape)
        .columns(
            IntStream.range(0, METRICS.size())
                .mapToObj(metric -> column(METRICS.get(metric), tree.nodes, totals[job][metric]))
                .toList())
        .build();
  }

  private Tree randomTree(long seed) {
    SplittableRandom parents = new SplittableRandom(seed);
    Shape.Builder shape = Shape.builder();
    shape.add(Shape.ROOT, label(0));
    for (int node = 1; node < load.nodes(); node++) {
      shape.add(parents.nextInt(Math.max(0, node - PARENT_WITHIN), node), label(node));
    }
    return new Tree(shape.build(), IntStream.range(0, load.nodes()).toArray());
  }

  private Tree randomTenth() {
    BitSet touched = new BitSet();
    random.ints(0, load.nodes()).distinct().limit(load.nodes() / 10).forEach(touched::set);
    BitSet sent = (BitSet) touched.clone();
    for (int node = sent.length() - 1; node > 0; node = sent.previousSetBit(node - 1)) {
      sent.set(whole.shape.parent(node));
    }
    int[] nodes = sent.stream().toArray();
    Shape.Builder shape = Shape.builder();
    for (int node : nodes) {
      int parent = node == 0 ? Shape.ROOT : Arrays.binarySearch(nodes, whole.shape.parent(node));
      shape.add(parent, whole.shape.node(node));
    }
    return new Tree(shape.build(), sent.stream().map(n -> touched.get(n) ? n : -1).toArray());
  }

  private MetricColumn column(Metric metric, int[] nodes, double[] totalsNs) {
    double[] values = Cells.absent(nodes.length);
    double[] laps = values.clone();
    double[] sums = values.clone();
    double[] squares = values.clone();
    double[] least = values.clone();
    double[] most = values.clone();
    for (int at = 0; at < nodes.length; at++) {
      if (nodes[at] >= 0) {
        int shortCalls = random.nextInt(1, MAX_LAPS);
        double shortNs = random.nextInt(1, MAX_CALL_NS);
        double longNs = shortNs + random.nextInt(MAX_CALL_NS);
        values[at] = shortCalls * shortNs + longNs;
        laps[at] = shortCalls + 1;
        sums[at] = values[at] / NS_PER_SECOND;
        least[at] = shortNs / NS_PER_SECOND;
        most[at] = longNs / NS_PER_SECOND;
        squares[at] = shortCalls * least[at] * least[at] + most[at] * most[at];
        totalsNs[nodes[at]] += values[at];
        records++;
      }
    }
    return MetricColumn.of(metric, values)
        .with(Field.LAPS, laps)
        .with(Field.COUNT, laps)
        .with(Field.SUM, sums)
        .with(Field.SUM_OF_SQUARES, squares)
        .with(Field.MIN, least)
        .with(Field.MAX, most);
  }

  /** As timemory has it: values in nanoseconds, statistics in seconds. */
  private static Metric seconds(String name) {
    return new Metric(name, "sec", (double) NS_PER_SECOND, false, false, Combine.SUM, false);
  }

  private static String name(int job) {
    return job == 0 ? JOB : JOB + "-" + job;
  }

  private static String label(int node) {
    return "solver::function_" + node;
  }
}
