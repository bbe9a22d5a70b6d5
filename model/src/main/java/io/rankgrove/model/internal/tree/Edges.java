package io.rankgrove.model.internal.tree;

import io.rankgrove.model.Edge;
import io.rankgrove.model.Shape;
import java.util.Collection;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Carries the edges of a call graph from one numbering of nodes to another. */
public final class Edges {
  private Edges() {}

  public static List<Edge> renumber(Collection<Edge> edges, IntUnaryOperator newId) {
    IntUnaryOperator caller = id -> id == Shape.ROOT ? Shape.ROOT : newId.applyAsInt(id);
    return edges.stream()
        .map(edge -> new Edge(caller.applyAsInt(edge.caller()), newId.applyAsInt(edge.callee())))
        .toList();
  }
}
