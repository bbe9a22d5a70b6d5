package io.rankgrove.bench.analysis;

import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Rows;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * A profile's times, weighted by label and rank and added up. A time that is lost, counted twice or
 * put in the wrong place changes the sums, which overflow by design.
 */
record FrameBenchChecksum(long exclusive, long inclusive) {
  /** Of the numbers that a frame holds, each multiplied by a factor. */
  static FrameBenchChecksum of(GraphFrame frame, int factor) {
    Column exclusive = frame.column(FrameBenchProfile.TIME.name());
    Column inclusive = frame.column(FrameBenchProfile.TIME.partner().name());
    return new FrameBenchChecksum(sum(frame, exclusive, factor), sum(frame, inclusive, factor));
  }

  /**
   * What some rows of a profile must give, worked out from their exclusive times alone and without
   * any operation of frames.
   *
   * @param newRank for each rank, the one that its times go to
   */
  static FrameBenchChecksum expected(
      GraphFrame profile, IntPredicate keptRow, IntUnaryOperator newRank) {
    Graph graph = profile.graph();
    Rows rows = profile.rows();
    Column time = profile.column(FrameBenchProfile.TIME.name());
    long[] weights = labelWeights(graph);
    // A time counts once more in the inclusive sum for each kept node on the way to the root.
    long[] pathWeights = new long[graph.size()];
    long exclusive = 0;
    long inclusive = 0;
    for (int at = 0; at < rows.locations().size(); at++) {
      long rankWeight = rankWeight(newRank.applyAsInt(rows.locations().get(at).rank()));
      for (int row = rows.start(at); row < rows.end(at); row++) {
        int node = rows.node(row);
        int parent = graph.parent(node);
        pathWeights[node] = parent == Graph.NO_PARENT ? 0 : pathWeights[parent];
        if (keptRow.test(row)) {
          pathWeights[node] += weights[node];
          exclusive += Math.round(time.get(row)) * weights[node] * rankWeight;
          inclusive += Math.round(time.get(row)) * pathWeights[node] * rankWeight;
        }
      }
    }
    return new FrameBenchChecksum(exclusive, inclusive);
  }

  FrameBenchChecksum minus(FrameBenchChecksum other) {
    return new FrameBenchChecksum(exclusive - other.exclusive, inclusive - other.inclusive);
  }

  private static long sum(GraphFrame frame, Column column, int factor) {
    Rows rows = frame.rows();
    long[] weights = labelWeights(frame.graph());
    long sum = 0;
    for (int at = 0; at < rows.locations().size(); at++) {
      long rankWeight = rankWeight(rows.locations().get(at).rank());
      for (int row = rows.start(at); row < rows.end(at); row++) {
        sum += Math.round(column.get(row) * factor) * weights[rows.node(row)] * rankWeight;
      }
    }
    return sum;
  }

  private static long[] labelWeights(Graph graph) {
    return IntStream.range(0, graph.size())
        .mapToLong(id -> graph.node(id).label().hashCode())
        .toArray();
  }

  /** Odd, so that it is never 0. */
  private static long rankWeight(int rank) {
    return 2L * rank + 1;
  }
}
