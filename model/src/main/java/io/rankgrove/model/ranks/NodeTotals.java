package io.rankgrove.model.ranks;

import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/** One measure per tree id: its sum over ranks, and how many ranks have it. */
final class NodeTotals {
  private double[] sums = {};
  private int[] ranks = {};

  void add(int[] nodes, double[] values) {
    if (nodes.length > 0 && nodes[nodes.length - 1] >= sums.length) {
      sums = Arrays.copyOf(sums, 2 * nodes[nodes.length - 1] + 1);
      ranks = Arrays.copyOf(ranks, sums.length);
    }
    for (int i = 0; i < nodes.length; i++) {
      if (!Double.isNaN(values[i])) {
        sums[nodes[i]] += values[i];
        ranks[nodes[i]]++;
      }
    }
  }

  double sum(int node) {
    return node < sums.length ? sums[node] : 0;
  }

  int ranks(int node) {
    return node < ranks.length ? ranks[node] : 0;
  }

  BitSet nodesWithValues() {
    BitSet nodes = new BitSet();
    IntStream.range(0, ranks.length).filter(node -> ranks[node] > 0).forEach(nodes::set);
    return nodes;
  }
}
