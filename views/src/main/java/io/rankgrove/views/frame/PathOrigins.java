package io.rankgrove.views.frame;

import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.frame.GraphBuilder;
import io.rankgrove.model.frame.GraphSquasher;
import io.rankgrove.model.frame.LibraryFolding;
import io.rankgrove.model.internal.assemble.TreeGraphs;
import io.rankgrove.views.format.Derivation.Origin;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Traces the nodes of a folded or filtered tree back to their job's paths, by which the other views
 * know them.
 *
 * @param byPathId by the path id in the changed tree; empty while no step has changed it
 */
record PathOrigins(Map<Long, Origin> byPathId) {
  static final PathOrigins UNCHANGED = new PathOrigins(Map.of());

  PathOrigins folded(Graph graph, LibraryFolding folding) {
    var folded = new GraphBuilder.Numbered(folding.frame().graph(), folding.nodes());
    return moved(graph, IntStream.range(0, graph.size()), folded, folding.inner());
  }

  PathOrigins squashed(Graph graph, BitSet kept) {
    return moved(graph, kept.stream(), GraphSquasher.squash(graph, kept), new BitSet());
  }

  private PathOrigins moved(Graph from, IntStream nodes, GraphBuilder.Numbered to, BitSet inner) {
    long[] before = TreeGraphs.pathIds(from);
    long[] after = TreeGraphs.pathIds(to.graph());
    Map<Long, Origin> origins = new HashMap<>();
    nodes.forEach(
        id -> {
          Origin known = byPathId.getOrDefault(before[id], new Origin(before[id], 1, false));
          origins.merge(
              after[to.ids()[id]],
              inner.get(id) ? new Origin(known.pathId(), 0, true) : known,
              PathOrigins::joined);
        });
    return new PathOrigins(origins);
  }

  private static Origin joined(Origin first, Origin next) {
    return new Origin(
        first.pathId(),
        first.paths() + next.paths(),
        first.hasInnerFrames() || next.hasInnerFrames());
  }
}
