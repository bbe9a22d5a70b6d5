package io.rankgrove.model.ranks;

import io.rankgrove.model.internal.tree.Activities;
import io.rankgrove.model.internal.tree.Activity;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.model.internal.tree.SampledNodes;
import java.util.Arrays;

/** Finds the function that explains a slow rank's excess. */
final class ExcessFunction {
  /** A callee with less of the excess explains too little of it. */
  private static final double LEAST_SHARE = 0.25;

  private static final int NONE = -1;

  private ExcessFunction() {}

  /**
   * For exact times: the node with the largest excess of its own, as {@link #find} takes and gives
   * it. A trace with Python's stacks ends a wait for input in a built-in, which says little.
   */
  static int findExact(CallTree tree, Activities activities, double[] own, double least) {
    int at = NONE;
    for (int id = 0; id < own.length; id++) {
      at = own[id] > (at == NONE ? least : own[at]) ? id : at;
    }
    if (at != NONE && tree.node(at).name().startsWith("<built-in ")) {
      while (tree.parent(at) >= 0 && activities.of(tree.parent(at)) == Activity.INPUT) {
        at = tree.parent(at);
      }
    }
    return at;
  }

  /**
   * Follows the callee with most excess down, and then goes back up out of the runtime. Samples
   * spread a function's time over its callees, so the largest exclusive excess is often at a leaf
   * such as {@code exp}, or at one of many small ones.
   *
   * @param own by tree id, the slow rank's exclusive work less the mean of all ranks
   * @return negative if no root has more than {@code least}
   */
  static int find(CallTree tree, double[] own, double least) {
    double[] total = own.clone();
    int[] largestCallee = new int[own.length];
    Arrays.fill(largestCallee, NONE);
    int root = NONE;
    for (int id = own.length - 1; id >= 0; id--) {
      int parent = tree.parent(id);
      if (parent < 0) {
        root = root == NONE || total[id] >= total[root] ? id : root;
      } else {
        total[parent] += total[id];
        if (largestCallee[parent] == NONE || total[id] >= total[largestCallee[parent]]) {
          largestCallee[parent] = id;
        }
      }
    }
    if (root == NONE || total[root] <= least) {
      return NONE;
    }
    int at = root;
    for (int next = largestCallee[at]; next != NONE; next = largestCallee[at]) {
      // The root's own time is only that which no sample explains.
      boolean outweighed = at != root && total[next] < own[at];
      if (outweighed || total[next] < LEAST_SHARE * total[root]) {
        break;
      }
      at = next;
    }
    int caller = at;
    while (caller != root && SampledNodes.isRuntime(tree.node(caller))) {
      caller = tree.parent(caller);
    }
    return caller == root ? at : caller;
  }
}
