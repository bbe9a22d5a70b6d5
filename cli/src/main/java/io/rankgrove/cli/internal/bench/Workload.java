package io.rankgrove.cli.internal.bench;

import io.rankgrove.cli.internal.CommandFailedException;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.GraphFrame;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A seeded job in which every rank sends the same tree again and again, each second, as deltas of
 * two metrics with laps and per-call statistics. It adds up what it has made. Not thread-safe.
 */
final class Workload {
  static final String JOB = "bench";
  static final int RANKS = 1_024;
  static final int NODES = 1_000;
  static final List<Metric> METRICS = List.of(seconds("wall"), seconds("cpu"));

  /** A record is one node of one metric. */
  static final long RECORDS_PER_ROUND = (long) RANKS * NODES * METRICS.size();

  private static final double NS_PER_SECOND = 1e9;
  private static final long SEED = 1;
  private static final int PARENT_WITHIN = 40;
  private static final int MAX_LAPS = 100;
  private static final int MAX_CALL_NS = 1_000_000;

  private final SplittableRandom random = new SplittableRandom(SEED);
  private final int ranks;
  private final int nodeCount;
  private final Shape shape;

  /** In nanoseconds: whole numbers far below 2^53, so that the sums are exact in any order. */
  private final double[][] totals;

  /** Far enough back for every round to be over when it arrives. */
  private final long startNs = (System.currentTimeMillis() - 60_000) * 1_000_000;

  private int rounds;

  Workload() {
    this(RANKS, NODES);
  }

  Workload(int ranks, int nodeCount) {
    this.ranks = ranks;
    this.nodeCount = nodeCount;
    shape = shape();
    totals = new double[METRICS.size()][nodeCount];
  }

  /** Makes the next delta of every rank. */
  void nextRound(Consumer<Fragment> action) {
    for (int rank = 0; rank < ranks; rank++) {
      long fromNs = startNs + (long) ((rounds + (double) rank / ranks) * NS_PER_SECOND);
      action.accept(
          Fragment.builder(JOB, "bench", rounds)
              .rank(rank)
              .rankCount(ranks)
              .host("node" + rank / 64)
              .span(fromNs, fromNs + (long) NS_PER_SECOND)
              .shape(shape)
              .columns(IntStream.range(0, METRICS.size()).mapToObj(this::column).toList())
              .build());
    }
    rounds++;
  }

  /** Throws unless a frame, collapsed over all ranks, holds just what was made. */
  void check(GraphFrame collapsed, double relativeTolerance) {
    Map<String, Integer> rows = new HashMap<>();
    for (int row = 0; row < collapsed.rows().size(); row++) {
      List<String> path = collapsed.graph().path(collapsed.rows().node(row));
      rows.put(path.get(path.size() - 1), row);
    }
    for (int metric = 0; metric < METRICS.size(); metric++) {
      Column column = collapsed.column(METRICS.get(metric).name());
      for (int node = 0; node < nodeCount; node++) {
        Integer row = rows.get(label(node));
        double merged = row == null ? Double.NaN : column.get(row);
        double sent = totals[metric][node] / NS_PER_SECOND;
        if (!(Math.abs(merged - sent) <= relativeTolerance * sent)) {
          throw new CommandFailedException(
              "the merge is wrong: %s of %s is %s, but %s was sent"
                  .formatted(column.name(), label(node), merged, sent));
        }
      }
    }
  }

  private Shape shape() {
    Shape.Builder nodes = Shape.builder();
    nodes.add(Shape.ROOT, label(0));
    for (int node = 1; node < nodeCount; node++) {
      nodes.add(random.nextInt(Math.max(0, node - PARENT_WITHIN), node), label(node));
    }
    return nodes.build();
  }

  /** As timemory has it: values in nanoseconds, statistics in seconds. */
  private static Metric seconds(String name) {
    return new Metric(name, "sec", NS_PER_SECOND, false, false, Combine.SUM, false);
  }

  private static String label(int node) {
    return "solver::function_" + node;
  }

  private MetricColumn column(int metric) {
    double[] values = new double[nodeCount];
    double[] laps = new double[nodeCount];
    double[] sums = new double[nodeCount];
    double[] squares = new double[nodeCount];
    double[] least = new double[nodeCount];
    double[] most = new double[nodeCount];
    for (int node = 0; node < nodeCount; node++) {
      int shortCalls = random.nextInt(1, MAX_LAPS);
      double shortNs = random.nextInt(1, MAX_CALL_NS);
      double longNs = shortNs + random.nextInt(MAX_CALL_NS);
      values[node] = shortCalls * shortNs + longNs;
      laps[node] = shortCalls + 1;
      sums[node] = values[node] / NS_PER_SECOND;
      least[node] = shortNs / NS_PER_SECOND;
      most[node] = longNs / NS_PER_SECOND;
      squares[node] = shortCalls * least[node] * least[node] + most[node] * most[node];
      totals[metric][node] += values[node];
    }
    return MetricColumn.of(METRICS.get(metric), values)
        .with(Field.LAPS, laps)
        .with(Field.COUNT, laps)
        .with(Field.SUM, sums)
        .with(Field.SUM_OF_SQUARES, squares)
        .with(Field.MIN, least)
        .with(Field.MAX, most);
  }
}
