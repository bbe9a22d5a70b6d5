package io.rankgrove.model.frame;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.Internal;
import io.rankgrove.model.Node;
import io.rankgrove.model.internal.tree.SampledNodes;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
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
    BitSet inner = graph.isTree() ? innerFrames(frame) : new BitSet();
    if (inner.isEmpty()) {
      return Optional.empty();
    }
    BitSet kept = Bits.where(graph.size(), id -> !inner.get(id));
    GraphBuilder.Numbered folded = GraphSquasher.squash(graph, kept);
    int[] nodes = folded.ids();
    inner.stream().forEach(id -> nodes[id] = nodes[graph.parent(id)]);
    GraphFrame result =
        frame.withinRanks(
            ranks ->
                ranks
                    .withColumns(new NestedMembers(ranks, nodes).countedOnce(ranks.columns()))
                    .moved(folded.graph(), RowSource.of(ranks).toNodes(nodes)));
    return Optional.of(new LibraryFolding(result, nodes, inner));
  }

  private static BitSet innerFrames(GraphFrame frame) {
    Graph graph = frame.graph();
    List<Optional<LibraryFrame>> libraries = libraries(frame);
    BitSet inner = new BitSet();
    int[] shownAs = new int[graph.size()];
    for (int id = 0; id < graph.size(); id++) {
      shownAs[id] = id;
      LibraryFrame callee = libraries.get(id).orElse(null);
      if (callee != null && graph.parent(id) != Graph.NO_PARENT) {
        int caller = shownAs[graph.parent(id)];
        if (callee.role() == LibraryFrame.Role.WRAPPER
            || libraries.get(caller).filter(callee::foldsInto).isPresent()) {
          inner.set(id);
          shownAs[id] = caller;
        }
      }
    }
    return inner;
  }

  /** By node. A region may have any name, so only the frames of stacks are in a library. */
  private static List<Optional<LibraryFrame>> libraries(GraphFrame frame) {
    List<Node> nodes =
        IntStream.range(0, frame.graph().size()).mapToObj(frame.graph()::node).toList();
    boolean hasOnlyStacks = countsSamples(frame) && nodes.stream().noneMatch(Node::isSampled);
    Map<String, Optional<LibraryFrame>> byName = new HashMap<>();
    for (Node node : nodes) {
      byName.computeIfAbsent(node.name(), LibraryFrame::of);
    }
    Set<String> programs =
        byName.values().stream()
            .flatMap(Optional::stream)
            .filter(found -> found.role() == LibraryFrame.Role.MAIN)
            .map(LibraryFrame::library)
            .collect(Collectors.toSet());
    return nodes.stream()
        .map(
            node ->
                requireNonNull(byName.get(node.name()))
                    .filter(found -> hasOnlyStacks || node.isSampled())
                    .filter(found -> !programs.contains(found.library())))
        .toList();
  }

  /** The files of other samplers do not mark their nodes. */
  private static boolean countsSamples(GraphFrame frame) {
    String samples = SampledNodes.SAMPLES.name();
    return frame.columns().stream()
        .anyMatch(column -> column.name().equals(samples) || column.info().unit().equals(samples));
  }
}
