package io.rankgrove.model.ranks;

import io.rankgrove.model.internal.merge.AbsentCells;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/** One measure per tree id: how many ranks have it, and its sum and extremes over those. */
final class NodeTotals {
  private int[] ranks = {};
  private double[] sums = {};
  private double[] mins = {};
  private double[] maxes = {};

  void add(int[] nodes, double[] values) {
    if (nodes.length > 0 && nodes[nodes.length - 1] >= ranks.length) {
      copyFrom(this, 2 * nodes[nodes.length - 1] + 1);
    }
    if (nodes.length > 0
        && nodes[nodes.length - 1] == nodes.length - 1
        && AbsentCells.noneAbsent(values)) {
      addToFirstNodes(values, ranks, sums, mins, maxes);
      return;
    }
    for (int i = 0; i < nodes.length; i++) {
      int node = nodes[i];
      double value = values[i];
      if (!Double.isNaN(value)) {
        ranks[node]++;
        sums[node] += value;
        mins[node] = value < mins[node] ? value : mins[node];
        maxes[node] = value > maxes[node] ? value : maxes[node];
      }
    }
  }

  /** Ranks mostly have a value at every node, and these loops become vector instructions. */
  private static void addToFirstNodes(
      double[] values, int[] ranks, double[] sums, double[] mins, double[] maxes) {
    for (int node = 0; node < values.length; node++) {
      ranks[node]++;
    }
    for (int node = 0; node < values.length; node++) {
      sums[node] += values[node];
    }
    for (int node = 0; node < values.length; node++) {
      mins[node] = Math.min(mins[node], values[node]);
    }
    for (int node = 0; node < values.length; node++) {
      maxes[node] = Math.max(maxes[node], values[node]);
    }
  }

  NodeTotals copy() {
    NodeTotals copy = new NodeTotals();
    copy.copyFrom(this, ranks.length);
    return copy;
  }

  double sum(int node) {
    return node < sums.length ? sums[node] : 0;
  }

  int ranks(int node) {
    return node < ranks.length ? ranks[node] : 0;
  }

  /** Of a node that some rank has. */
  double min(int node) {
    return mins[node];
  }

  double max(int node) {
    return maxes[node];
  }

  BitSet nodesWithValues() {
    BitSet nodes = new BitSet();
    IntStream.range(0, ranks.length).filter(node -> ranks[node] > 0).forEach(nodes::set);
    return nodes;
  }

  private void copyFrom(NodeTotals other, int length) {
    int known = other.ranks.length;
    ranks = Arrays.copyOf(other.ranks, length);
    sums = Arrays.copyOf(other.sums, length);
    mins = Arrays.copyOf(other.mins, length);
    maxes = Arrays.copyOf(other.maxes, length);
    Arrays.fill(mins, known, length, Double.POSITIVE_INFINITY);
    Arrays.fill(maxes, known, length, Double.NEGATIVE_INFINITY);
  }
}
