package io.rankgrove.model.frame;

import io.rankgrove.model.Internal;
import io.rankgrove.model.internal.tree.SampledNodes;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A sampled tree in which each call into a library is one node. That node takes the values of the
 * library's further frames, and whatever else those call hangs from it, so every total stays.
 *
 * @param nodes for each node of the given frame, the one that has its values now
 * @param inner the given frame's nodes that were folded into a caller
 */
@Internal
public record LibraryFolding(GraphFrame frame, int[] nodes, BitSet inner) {
  /** Empty if there is nothing to fold, as in a call graph or a tree without samples. */
  public static Optional<LibraryFolding> of(GraphFrame frame) {
    Graph graph = frame.graph();
    BitSet inner = graph.isTree() ? innerFrames(graph) : new BitSet();
    if (inner.isEmpty()) {
      return Optional.empty();
    }
    BitSet kept = Bits.where(graph.size(), id -> !inner.get(id));
    GraphBuilder.Numbered folded = GraphSquasher.squash(graph, kept);
    int[] nodes = folded.ids();
    inner.stream().forEach(id -> nodes[id] = nodes[graph.parent(id)]);
    GraphFrame countedOnce =
        frame.withColumns(new NestedMembers(frame, nodes).countedOnce(frame.columns()));
    return Optional.of(
        new LibraryFolding(
            countedOnce.moved(folded.graph(), RowSource.of(frame).toNodes(nodes)), nodes, inner));
  }

  private static BitSet innerFrames(Graph graph) {
    Map<String, Optional<String>> byName = new HashMap<>();
    var libraries =
        IntStream.range(0, graph.size())
            .mapToObj(graph::node)
            .map(
                node ->
                    node.isSampled()
                        ? byName.computeIfAbsent(node.name(), name -> SampledNodes.library(node))
                        : Optional.<String>empty())
            .toList();
    return Bits.where(
        graph.size(),
        id ->
            graph.parent(id) != Graph.NO_PARENT
                && libraries.get(id).isPresent()
                && libraries.get(id).equals(libraries.get(graph.parent(id))));
  }
}
