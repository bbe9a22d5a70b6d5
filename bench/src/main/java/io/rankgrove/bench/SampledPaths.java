package io.rankgrove.bench;

import io.rankgrove.model.Node;
import io.rankgrove.model.Shape;
import java.util.BitSet;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;

/**
 * The tree that a sampler finds: stacks of 30 frames that part near their tops. Each rank also has
 * a few paths that no other has.
 */
final class SampledPaths {
  private static final int DEPTH = 30;
  private static final int OWN_PATHS_PER_RANK = 2;
  private static final int TOUCHED_PER_FLUSH = 300;

  /** The chance that a new stack parts from an older one at a level, going down from its top. */
  private static final double PARTING_CHANCE = 0.25;

  private final int shared;
  private final Shape shape;

  /** A node's position is the number in its label. */
  SampledPaths(int paths, int ranks, IntFunction<String> labels, SplittableRandom random) {
    shared = paths - OWN_PATHS_PER_RANK * ranks;
    Shape.Builder tree = Shape.builder();
    int[] parents = new int[paths];
    int[] levels = new int[paths];
    for (int node = 0; node < paths; node++) {
      int parent = node - 1;
      if (node >= shared || (node > 0 && levels[parent] == DEPTH)) {
        parent = random.nextInt(Math.min(node, shared));
        while (parent > 0 && (levels[parent] == DEPTH || random.nextDouble() > PARTING_CHANCE)) {
          parent = parents[parent];
        }
      }
      parents[node] = parent;
      levels[node] = node == 0 ? 1 : levels[parent] + 1;
      tree.add(parent, labels.apply(node), Map.of(), Map.of(Node.SAMPLED, "true"));
    }
    shape = tree.build();
  }

  Shape shape() {
    return shape;
  }

  /** Where a rank's samples fell during one flush. The older paths are the hotter. */
  BitSet touched(int rank, SplittableRandom random) {
    BitSet touched = new BitSet();
    touched.set(shared + OWN_PATHS_PER_RANK * rank + random.nextInt(OWN_PATHS_PER_RANK));
    for (int count = 1; count < TOUCHED_PER_FLUSH; ) {
      int node = (int) (shared * Math.pow(random.nextDouble(), 2));
      if (!touched.get(node)) {
        touched.set(node);
        count++;
      }
    }
    return touched;
  }
}
