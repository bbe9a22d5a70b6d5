package io.rankgrove.bench;

import static java.util.Objects.requireNonNull;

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
import io.rankgrove.readers.internal.Subtree;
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
import org.jspecify.annotations.Nullable;

/**
 * Seeded jobs in which every rank sends a delta each second, of two metrics with laps and per-call
 * statistics, or of a sampler's one with counts. It adds up what it has made. Not thread-safe.
 */
final class Workload {
  /** The name of the first job. */
  static final String JOB = "bench";

  static final String FIRST_METRIC = "wall";

  private static final long NS_PER_SECOND = 1_000_000_000;
  private static final Scope COLLAPSED = Scope.ALL.withoutStatistics().collapsed(Collapse.ALL);
  private static final long SEED = 1;
  private static final int PARENT_WITHIN = 40;
  private static final int MAX_LAPS = 100;
  private static final int MAX_CALL_NS = 1_000_000;
  private static final int MAX_SAMPLES = 5;
  private static final int SAMPLE_NS = 10_000_000;
  private static final int RANKS_PER_HOST = 64;

  private final SplittableRandom random = new SplittableRandom(SEED);
  private final WorkloadSpec load;
  private final List<Metric> metrics;
  private final @Nullable SampledPaths sampled;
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
    if (load.variety() == WorkloadSpec.Variety.SAMPLED) {
      metrics = List.of(seconds(FIRST_METRIC));
      sampled = new SampledPaths(load.nodes(), load.ranks(), Workload::label, random);
      whole = new Tree(sampled.shape(), IntStream.range(0, load.nodes()).toArray());
    } else {
      metrics = List.of(seconds(FIRST_METRIC), seconds("cpu"));
      sampled = null;
      whole = randomTree(SEED);
    }
    totals = new double[load.jobs()][metrics.size()][load.nodes()];
  }

  List<Metric> metrics() {
    return metrics;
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
    for (int job = 0; job < load.jobs(); job++) {
      GraphFrame frame = FrameAssembler.assemble(jobs.apply(name(job)), COLLAPSED, Limits.DEFAULT);
      check(job, metric -> totalsByLabel(frame, metric), relativeTolerance);
    }
  }

  /** Throws unless a job's totals, by metric and label, are just what was made. */
  void check(int job, Function<String, Map<String, Double>> merged, double relativeTolerance) {
    for (int metric = 0; metric < metrics.size(); metric++) {
      check(job, metric, merged.apply(metrics.get(metric).name()), relativeTolerance);
    }
  }

  /** The same for data of the first job that has only the first metric. */
  void checkFirstMetric(JobData job, double relativeTolerance) {
    GraphFrame frame = FrameAssembler.assemble(job, COLLAPSED, Limits.DEFAULT);
    check(0, 0, totalsByLabel(frame, FIRST_METRIC), relativeTolerance);
  }

  private void check(int job, int metric, Map<String, Double> byLabel, double relativeTolerance) {
    for (int node = 0; node < load.nodes(); node++) {
      double total = byLabel.getOrDefault(label(node), 0.0);
      double sent = totals[job][metric][node] / NS_PER_SECOND;
      if (!(Math.abs(total - sent) <= relativeTolerance * sent)) {
        throw new OperationFailedException(
            "the merge is wrong: %s of %s is %s, but %s was sent"
                .formatted(metrics.get(metric).name(), label(node), total, sent));
      }
    }
  }

  private static Map<String, Double> totalsByLabel(GraphFrame frame, String metric) {
    Map<String, Double> byLabel = new HashMap<>();
    Column column = frame.column(metric);
    for (int row = 0; row < frame.rows().size(); row++) {
      if (!Double.isNaN(column.get(row))) {
        byLabel.merge(
            frame.graph().node(frame.rows().node(row)).label(), column.get(row), Double::sum);
      }
    }
    return byLabel;
  }

  private Fragment delta(int job, int rank) {
    Tree tree =
        switch (load.variety()) {
          case OWN_TREES -> randomTree(SEED + rank);
          case RANDOM_TENTHS -> rounds == 0 ? whole : randomTenth();
          case SAMPLED -> withAncestors(requireNonNull(sampled).touched(rank, random));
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
            IntStream.range(0, metrics.size())
                .mapToObj(metric -> column(metrics.get(metric), tree.nodes, totals[job][metric]))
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
    return withAncestors(touched);
  }

  private Tree withAncestors(BitSet touched) {
    Subtree sent = Subtree.of(whole.shape, touched.stream());
    return new Tree(
        sent.shape(), Arrays.stream(sent.ids()).map(n -> touched.get(n) ? n : -1).toArray());
  }

  private MetricColumn column(Metric metric, int[] nodes, double[] totalsNs) {
    return sampled == null ? timed(metric, nodes, totalsNs) : counted(metric, nodes, totalsNs);
  }

  private MetricColumn counted(Metric metric, int[] nodes, double[] totalsNs) {
    double[] values = Cells.absent(nodes.length);
    double[] samples = values.clone();
    for (int at = 0; at < nodes.length; at++) {
      if (nodes[at] >= 0) {
        samples[at] = random.nextInt(1, MAX_SAMPLES);
        values[at] = samples[at] * SAMPLE_NS;
        totalsNs[nodes[at]] += values[at];
        records++;
      }
    }
    return MetricColumn.of(metric, values).with(Field.LAPS, samples);
  }

  private MetricColumn timed(Metric metric, int[] nodes, double[] totalsNs) {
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
