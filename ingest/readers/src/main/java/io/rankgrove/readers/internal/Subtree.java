package io.rankgrove.readers.internal;

import io.rankgrove.model.Node;
import io.rankgrove.model.Shape;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * The part of a run's tree that one thread needs, which can be a thousandth of the whole.
 *
 * @param ids for each position of the shape, the node's id in the whole tree; ascending
 */
public record Subtree(int[] ids, Shape shape) {
  public static final Subtree EMPTY = new Subtree(new int[0], Shape.EMPTY);

  /**
   * The subtree of some nodes and their ancestors. Returns this instance if it has the same nodes,
   * so that the merge looks the shape up only once.
   *
   * @param parents gives a lower id, or for a root a negative one, which is kept
   */
  public Subtree recut(IntStream members, IntUnaryOperator parents, IntFunction<Node> nodes) {
    BitSet needed = new BitSet();
    members.forEach(
        id -> {
          for (int at = id; at >= 0 && !needed.get(at); at = parents.applyAsInt(at)) {
            needed.set(at);
          }
        });
    int[] kept = needed.stream().toArray();
    if (Arrays.equals(kept, ids)) {
      return this;
    }
    Shape.Builder part = Shape.builder();
    for (int id : kept) {
      int parent = parents.applyAsInt(id);
      part.add(parent < 0 ? parent : Arrays.binarySearch(kept, parent), nodes.apply(id));
    }
    return new Subtree(kept, part.build());
  }

  public static Subtree of(Shape whole, IntStream members) {
    return EMPTY.recut(members, whole::parent, whole::node);
  }

  /** Where a node of the whole tree lies in the shape. */
  public int position(int id) {
    return Arrays.binarySearch(ids, id);
  }
}
