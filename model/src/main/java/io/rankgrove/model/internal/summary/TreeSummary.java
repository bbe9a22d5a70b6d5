package io.rankgrove.model.internal.summary;

import io.rankgrove.model.Edge;
import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.read.JobPart;
import io.rankgrove.model.internal.read.RankCells;
import io.rankgrove.model.internal.read.RankResolver;
import io.rankgrove.model.internal.read.ResolvedRank;
import io.rankgrove.model.internal.tree.CallTree;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The merged tree of some ranks with its statistics across them. */
public record TreeSummary(
    CallTree tree, Map<Metric, ? extends MomentsColumn> columns, Set<Edge> edges) {
  /** The merged tree, which shares its nodes with the dictionary, and the mapping into it. */
  private static final int BYTES_PER_NODE = 40;

  /** While a rank is in hand: its numbers in the tree's order, and the derived ones. */
  private static final int BYTES_PER_CELL = 32;

  private static final int BYTES_PER_EDGE = 96;

  /** Reads a partition's ranks, one at a time. */
  public static TreeSummary of(JobPart part, MemoryAllowance memory) {
    memory.take((long) part.dictionary().size() * BYTES_PER_NODE);
    CallTree tree = CallTree.merged();
    Map<Metric, RankMoments> columns = new HashMap<>();
    Set<Edge> edges = new HashSet<>();
    RankResolver resolver = new RankResolver(part.dictionary(), tree, metric -> true);
    part.forEachRank(
        (metric, field) -> false,
        stored -> {
          long rankBytes = workingBytes(stored);
          memory.take(rankBytes);
          ResolvedRank rank = resolver.resolve(stored);
          rank.acrossThreads()
              .forEach(
                  (metric, cells) ->
                      columns
                          .computeIfAbsent(metric, unused -> new RankMoments(metric, memory))
                          .add(rank.rank(), cells));
          int known = edges.size();
          edges.addAll(rank.edges());
          memory.giveBack(rankBytes - (long) (edges.size() - known) * BYTES_PER_EDGE);
        });
    return new TreeSummary(tree, columns, edges);
  }

  private static long workingBytes(RankCells rank) {
    long bytes = (long) rank.edges().size() * BYTES_PER_EDGE;
    for (RankCells.Entry entry : rank.entries()) {
      bytes += (long) entry.cells().size() * BYTES_PER_CELL;
    }
    return bytes;
  }
}
