package io.rankgrove.cli;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.server.json.JobSummary;
import io.rankgrove.testing.Fragments;
import io.rankgrove.testing.IndependentMerge;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** A job that runs as long as the soak. Each delta has a shape of its own, as a sampler's has. */
final class EndlessJob {
  static final String JOB = "endless";

  private static final int RANKS = 128;
  private static final int NODES = 2_000;
  private static final int NODES_PER_DELTA = 200;

  private final Random random = new Random(1);
  private final double[][] totals = new double[RANKS][NODES];
  private int rounds;
  private long sentUntilNs = nowNs();

  /** A delta of each rank, for the time since the last. */
  Fragment[] nextRound() {
    long fromNs = sentUntilNs;
    sentUntilNs = nowNs();
    Fragment[] deltas = new Fragment[RANKS];
    for (int rank = 0; rank < RANKS; rank++) {
      int[] nodes = random.ints(0, NODES).distinct().limit(NODES_PER_DELTA).sorted().toArray();
      double[] values = random.ints(nodes.length, 1, 1_000_000).asDoubleStream().toArray();
      for (int i = 0; i < nodes.length; i++) {
        totals[rank][nodes[i]] += values[i];
      }
      deltas[rank] = fragment(rank, nodes, values).span(fromNs, sentUntilNs).build();
    }
    rounds++;
    return deltas;
  }

  JobSummary.Received counters() {
    return new JobSummary.Received((long) RANKS * rounds, (long) RANKS * rounds, 0, 0);
  }

  IndependentMerge totals() {
    return IndependentMerge.of(IntStream.range(0, RANKS).mapToObj(this::totalOf).toList());
  }

  private Fragment totalOf(int rank) {
    int[] nodes = IntStream.range(0, NODES).filter(node -> totals[rank][node] > 0).toArray();
    double[] values = IntStream.of(nodes).mapToDouble(node -> totals[rank][node]).toArray();
    return fragment(rank, nodes, values).build();
  }

  private Fragment.Builder fragment(int rank, int[] nodes, double[] values) {
    Shape.Builder shape = Shape.builder();
    IntStream.of(nodes).forEach(node -> shape.add(Shape.ROOT, "f" + node));
    return Fragment.builder(JOB, "soak", rounds)
        .rank(rank)
        .shape(shape.build())
        .columns(MetricColumn.of(Fragments.TIME, values));
  }

  private static long nowNs() {
    return TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis());
  }
}
