package io.rankgrove.merge.internal.publish;

import io.rankgrove.merge.internal.store.PeerDataChecks;
import io.rankgrove.merge.internal.store.ProgressCodec;
import io.rankgrove.merge.internal.store.TreeCodec;
import io.rankgrove.model.Edge;
import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.merge.JobProgress;
import io.rankgrove.model.internal.summary.MemoryAllowance;
import io.rankgrove.model.internal.summary.Moments;
import io.rankgrove.model.internal.summary.MomentsColumn;
import io.rankgrove.model.internal.summary.TreeSummary;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.ModelCodec;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Reads a partial of format 1: progress, tree, ten numbers per node for each metric, and edges. */
final class Format1Partial {
  /** The joined bytes, and what is decoded from them. */
  private static final int HEAP_PER_BYTE = 2;

  private static final int WIDTH = 10;
  private static final int RANKS = 3;

  private Format1Partial() {}

  static Partial open(PayloadReader payloads, MemoryAllowance memory) {
    long bytes = payloads.remaining();
    AvroReader in = new AvroReader(payloads.read(Math.toIntExact(bytes)));
    JobProgress progress = ProgressCodec.read(in, 1);
    return new Partial(
        progress,
        "",
        () -> {
          memory.take(HEAP_PER_BYTE * bytes);
          Partial converted =
              Partial.open(PartialWriter.write(progress, readSummary(in), memory), memory);
          return converted.paths().get();
        });
  }

  private static TreeSummary readSummary(AvroReader in) {
    CallTree tree = PeerDataChecks.check(TreeCodec.read(in, CallTree.merged()));
    Map<Metric, Column> columns = new HashMap<>();
    in.forEachItem(
        () -> columns.put(ModelCodec.readMetric(in), new Column(in.readDoubles(), tree.size())));
    Set<Edge> edges = new HashSet<>(ModelCodec.readEdges(in));
    PeerDataChecks.check(edges, tree);
    return new TreeSummary(tree, columns, edges);
  }

  /** Keeps only the nodes that have a value. */
  private static final class Column implements MomentsColumn {
    private final int[] nodes;
    private final double[] numbers;

    Column(double[] dense, int treeSize) {
      nodes =
          IntStream.range(0, Math.min(treeSize, dense.length / WIDTH))
              .filter(node -> dense[node * WIDTH + RANKS] > 0)
              .toArray();
      numbers = new double[nodes.length * WIDTH];
      for (int slot = 0; slot < nodes.length; slot++) {
        System.arraycopy(dense, nodes[slot] * WIDTH, numbers, slot * WIDTH, WIDTH);
      }
    }

    @Override
    public int slots() {
      return nodes.length;
    }

    @Override
    public int node(int slot) {
      return nodes[slot];
    }

    @Override
    public boolean has(int slot) {
      return true;
    }

    @Override
    public void read(int slot, Moments into) {
      int at = slot * WIDTH;
      into.total = numbers[at++];
      into.denominator = numbers[at++];
      into.laps = numbers[at++];
      into.ranks = (int) numbers[at++];
      into.mean = numbers[at++];
      into.squares = numbers[at++];
      into.min = numbers[at++];
      into.minRank = (int) numbers[at++];
      into.max = numbers[at++];
      into.maxRank = (int) numbers[at];
    }
  }
}
