package io.rankgrove.model.ranks;

import java.util.Arrays;

/** One measure per tree id: its least and greatest value on the ranks that have it. */
final class NodeExtremes {
  private double[] mins = {};
  private double[] maxes = {};

  void add(int[] nodes, double[] values) {
    int known = mins.length;
    if (nodes.length > 0 && nodes[nodes.length - 1] >= known) {
      mins = Arrays.copyOf(mins, 2 * nodes[nodes.length - 1] + 1);
      maxes = Arrays.copyOf(maxes, mins.length);
      Arrays.fill(mins, known, mins.length, Double.POSITIVE_INFINITY);
      Arrays.fill(maxes, known, mins.length, Double.NEGATIVE_INFINITY);
    }
    for (int i = 0; i < nodes.length; i++) {
      if (values[i] < mins[nodes[i]]) {
        mins[nodes[i]] = values[i];
      }
      if (values[i] > maxes[nodes[i]]) {
        maxes[nodes[i]] = values[i];
      }
    }
  }

  double min(int node) {
    return mins[node];
  }

  double max(int node) {
    return maxes[node];
  }
}
