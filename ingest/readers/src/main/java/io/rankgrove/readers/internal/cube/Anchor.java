package io.rankgrove.readers.internal.cube;

import io.rankgrove.model.Shape;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * What {@code anchor.xml} defines.
 *
 * @param tree the call paths, in the document's order
 */
record Anchor(
    Map<String, String> attributes, List<Definition> metrics, Shape tree, List<Place> locations) {

  /** A metric, whose values lie in the members named after its id. */
  record Definition(int id, String name, String unit, String valueType, boolean inclusive) {}

  /** A thread or device stream, whose id is its position in each row of values. */
  record Place(int id, int rank, int thread) {}

  /**
   * The call path at each position of a metric's index. An exclusive metric counts paths in the
   * document's order. An inclusive one counts a root, and then the children of each path below it
   * in turn: r(a(c(e)), b(d)) gives r a b c e d.
   */
  int[] pathsInStoredOrder(boolean inclusive) {
    IntStream paths = IntStream.range(0, tree.size());
    if (!inclusive) {
      return paths.toArray();
    }
    Comparator<Integer> byParent =
        Comparator.comparingInt(path -> tree.parent(path) < 0 ? path : tree.parent(path));
    return paths.boxed().sorted(byParent).mapToInt(Integer::intValue).toArray();
  }
}
