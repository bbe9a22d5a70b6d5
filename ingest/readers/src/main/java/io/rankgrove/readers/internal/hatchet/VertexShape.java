package io.rankgrove.readers.internal.hatchet;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.Hashes;
import io.rankgrove.model.Node;
import io.rankgrove.model.Shape;
import io.rankgrove.readers.internal.EqualSiblings;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A file's nodes as the shape of a fragment: a tree if they form one, else a call graph.
 *
 * @param positions of each vertex in the shape
 */
record VertexShape(Shape shape, Map<Vertex, Integer> positions) {

  /** Lays out what the roots reach. */
  static VertexShape of(List<Vertex> roots) {
    return asTree(roots).orElseGet(() -> asCallGraph(roots));
  }

  private static Optional<VertexShape> asTree(List<Vertex> roots) {
    Shape.Builder shape = Shape.builder();
    Map<Vertex, Integer> positions = new HashMap<>();
    Deque<Map.Entry<Integer, List<Vertex>>> families = new ArrayDeque<>();
    families.add(Map.entry(Shape.ROOT, roots));
    while (!families.isEmpty()) {
      Map.Entry<Integer, List<Vertex>> family = families.remove();
      Node parent = shape.parentNode(family.getKey());
      EqualSiblings siblings = new EqualSiblings();
      for (Vertex vertex : new LinkedHashSet<>(family.getValue())) {
        Node node = Node.under(parent, vertex.label(), vertex.attributes(), vertex.annotations());
        int at = shape.add(family.getKey(), siblings.apart(family.getKey(), node));
        if (positions.put(vertex, at) != null) {
          return Optional.empty();
        }
        families.add(Map.entry(at, vertex.children));
      }
    }
    return Optional.of(new VertexShape(shape.build(), positions));
  }

  private static VertexShape asCallGraph(List<Vertex> roots) {
    Shape.Builder shape = Shape.builder();
    Map<Vertex, Integer> positions = new HashMap<>();
    Map<Long, Integer> namesakes = new HashMap<>();
    List<Vertex> reached = reach(roots, new LinkedHashSet<>()).stream().toList();
    for (Vertex vertex : reached) {
      // A call graph's nodes merge by frame, so distinct nodes with equal frames get other hashes.
      Map<String, String> attributes = vertex.attributes();
      int copy = namesakes.merge(Hashes.ofNode(vertex.label(), attributes, 0), 1, Integer::sum) - 1;
      long hash = Hashes.ofNode(vertex.label(), attributes, copy);
      Node node = new Node(0, hash, hash, vertex.label(), attributes, vertex.annotations());
      positions.put(vertex, shape.add(Shape.ROOT, node));
    }
    roots.forEach(root -> shape.link(Shape.ROOT, requireNonNull(positions.get(root))));
    for (int at = 0; at < reached.size(); at++) {
      for (Vertex child : reached.get(at).children) {
        shape.link(at, requireNonNull(positions.get(child)));
      }
    }
    return new VertexShape(shape.build(), positions);
  }

  /** Adds the starts and all below them to those already reached, and returns that set. */
  static Set<Vertex> reach(List<Vertex> starts, Set<Vertex> reached) {
    Deque<Vertex> waiting = new ArrayDeque<>(starts);
    while (!waiting.isEmpty()) {
      Vertex vertex = waiting.remove();
      if (reached.add(vertex)) {
        waiting.addAll(vertex.children);
      }
    }
    return reached;
  }
}
