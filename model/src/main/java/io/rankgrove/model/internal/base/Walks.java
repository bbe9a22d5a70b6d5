package io.rankgrove.model.internal.base;

import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;

/** Walks over node ids that use no recursion and end on cycles. */
public final class Walks {
  private Walks() {}

  /** The seeds and all that links lead to from them, along nodes that are allowed. */
  public static BitSet closure(BitSet seeds, IntFunction<int[]> links, IntPredicate allowed) {
    BitSet reached = (BitSet) seeds.clone();
    flood(
        seeds.stream().toArray(),
        links,
        id -> {
          boolean enters = !reached.get(id) && allowed.test(id);
          if (enters) {
            reached.set(id);
          }
          return enters;
        });
    return reached;
  }

  /**
   * Follows links from the seeds, and on from each node that {@code enter} accepts. It must accept
   * a node at most once.
   */
  public static void flood(int[] seeds, IntFunction<int[]> links, IntPredicate enter) {
    int[] stack = seeds.clone();
    int size = stack.length;
    while (size > 0) {
      for (int next : links.apply(stack[--size])) {
        if (enter.test(next)) {
          if (size == stack.length) {
            stack = Arrays.copyOf(stack, 2 * size);
          }
          stack[size++] = next;
        }
      }
    }
  }
}
