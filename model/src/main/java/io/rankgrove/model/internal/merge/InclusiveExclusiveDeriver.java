package io.rankgrove.model.internal.merge;

import io.rankgrove.model.Field;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.model.internal.tree.Cells;
import java.util.Arrays;

/**
 * Derives exclusive values from inclusive ones, or the reverse, for one thread at a time. Each node
 * is set against its nearest descendants that have values; a node without one stays absent.
 */
public final class InclusiveExclusiveDeriver {
  private static final int NONE = -1;
  private static final int UNKNOWN = -2;

  private final CallTree tree;
  private int[] lastNodes = {};
  private int[] lastAncestors = {};

  /** By id, the position of the node or else of its nearest ancestor. Unknown between calls. */
  private int[] positions = {};

  public InclusiveExclusiveDeriver(CallTree tree) {
    this.tree = tree;
  }

  public Cells derive(Cells given, boolean fromInclusive) {
    Cells parts = given.keeping(field -> field == Field.VALUE || field == Field.DENOMINATOR);
    if (parts.size() == 0) {
      return parts;
    }
    Cells valued = AbsentCells.present(parts);
    int[] ancestors = ancestorPositions(valued.nodes());
    return valued.mapFields(
        valued.nodes(),
        numbers -> fromInclusive ? exclusive(numbers, ancestors) : inclusive(numbers, ancestors));
  }

  private static double[] exclusive(double[] inclusive, int[] ancestors) {
    double[] derived = inclusive.clone();
    for (int i = derived.length - 1; i >= 0; i--) {
      double value = inclusive[i];
      if (ancestors[i] != NONE && !Double.isNaN(value)) {
        derived[ancestors[i]] -= value;
      }
    }
    return derived;
  }

  private static double[] inclusive(double[] exclusive, int[] ancestors) {
    double[] derived = exclusive.clone();
    // Descending ids reach every child before its parent.
    for (int i = derived.length - 1; i >= 0; i--) {
      if (ancestors[i] != NONE && !Double.isNaN(exclusive[i])) {
        derived[ancestors[i]] += derived[i];
      }
    }
    return derived;
  }

  /** For each of the nodes, the position of its nearest ancestor among them. */
  private int[] ancestorPositions(int[] nodes) {
    if (Arrays.equals(nodes, lastNodes)) {
      return lastAncestors;
    }
    if (positions.length < tree.size()) {
      int known = positions.length;
      positions = Arrays.copyOf(positions, Math.max(tree.size(), known + known / 2));
      Arrays.fill(positions, known, positions.length, UNKNOWN);
    }
    int[] ancestors = new int[nodes.length];
    for (int i = 0; i < nodes.length; i++) {
      ancestors[i] = nearest(tree.parent(nodes[i]));
      positions[nodes[i]] = i;
    }
    for (int node : nodes) {
      for (int at = node; at >= 0 && positions[at] != UNKNOWN; at = tree.parent(at)) {
        positions[at] = UNKNOWN;
      }
    }
    lastNodes = nodes;
    lastAncestors = ancestors;
    return ancestors;
  }

  /** Remembers the answer for nodes without values, or a long gap would be climbed many times. */
  private int nearest(int start) {
    int end = start;
    while (end >= 0 && positions[end] == UNKNOWN) {
      end = tree.parent(end);
    }
    int found = end < 0 ? NONE : positions[end];
    for (int at = start; at != end; at = tree.parent(at)) {
      positions[at] = found;
    }
    return found;
  }
}
