package io.rankgrove.readers.internal.hdf5;

import io.rankgrove.model.Shape;
import io.rankgrove.readers.internal.Subtree;
import java.util.stream.IntStream;

/**
 * The part of a frame's shape that one thread needs. Thousands of threads with small trees of their
 * own would otherwise each carry the trees of all.
 *
 * @param positions for each node that was asked for, its position in the part
 */
record ThreadShape(Shape shape, int[] positions) {
  /** Keeps a call graph whole, and also a tree that is mostly needed, so the merge can reuse it. */
  static ThreadShape of(Shape whole, int[] nodes) {
    if (!whole.edges().isEmpty() || nodes.length >= whole.size() / 2) {
      return new ThreadShape(whole, nodes);
    }
    Subtree part = Subtree.of(whole, IntStream.of(nodes));
    return new ThreadShape(part.shape(), IntStream.of(nodes).map(part::position).toArray());
  }
}
