package io.rankgrove.model.internal.assemble;

import io.rankgrove.model.Edge;
import io.rankgrove.model.Hashes;
import io.rankgrove.model.Shape;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.frame.GraphBuilder;
import io.rankgrove.model.internal.tree.CallTree;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.stream.IntStream;

/** Turns a merged tree and the edges of any call graph in it into a {@link Graph}. */
public final class TreeGraphs {
  private TreeGraphs() {}

  /**
   * The graph of the used nodes, their ancestors and the ends of the edges.
   *
   * @return with ids indexed by the tree's; {@link Graph#NO_PARENT} for nodes that are left out
   */
  public static GraphBuilder.Numbered of(CallTree tree, BitSet used, Collection<Edge> edges) {
    BitSet kept = (BitSet) used.clone();
    edges.forEach(
        edge ->
            IntStream.of(edge.caller(), edge.callee()).filter(id -> id >= 0).forEach(kept::set));
    for (int id = kept.length() - 1; id >= 0; id = kept.previousSetBit(id - 1)) {
      if (tree.parent(id) >= 0) {
        kept.set(tree.parent(id));
      }
    }
    GraphBuilder builder = new GraphBuilder();
    int[] handles = new int[tree.size()];
    for (int id = kept.nextSetBit(0); id >= 0; id = kept.nextSetBit(id + 1)) {
      handles[id] = builder.add(tree.node(id));
      if (tree.parent(id) >= 0) {
        builder.link(handles[tree.parent(id)], handles[id]);
      }
    }
    for (Edge edge : edges) {
      if (edge.caller() == Shape.ROOT) {
        builder.markRoot(handles[edge.callee()]);
      } else {
        builder.link(handles[edge.caller()], handles[edge.callee()]);
      }
    }
    GraphBuilder.Numbered numbered = builder.build();
    Arrays.setAll(handles, id -> kept.get(id) ? numbered.ids()[handles[id]] : Graph.NO_PARENT);
    return new GraphBuilder.Numbered(numbered.graph(), handles);
  }

  /** The same ids by a graph's. A call graph's functions are all outermost, whoever calls them. */
  public static long[] pathIds(Graph graph) {
    long[] ids = new long[graph.size()];
    for (int id = 0; id < ids.length; id++) {
      boolean outermost = graph.parent(id) == Graph.NO_PARENT || graph.node(id).depth() == 0;
      ids[id] = Hashes.ofPath(outermost ? 0 : ids[graph.parent(id)], graph.node(id));
    }
    return ids;
  }

  /** Each node's stable path id, by its id in the tree. */
  public static long[] pathIds(CallTree tree) {
    long[] ids = new long[tree.size()];
    for (int id = 0; id < ids.length; id++) {
      ids[id] = Hashes.ofPath(tree.parent(id) < 0 ? 0 : ids[tree.parent(id)], tree.node(id));
    }
    return ids;
  }
}
