package io.rankgrove.model.internal.read;

import io.rankgrove.model.Field;
import io.rankgrove.model.internal.merge.AbsentCells;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.model.internal.tree.Cells;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Derives exclusive values from inclusive ones, or the reverse, for one thread at a time. Each node
 * is set against its nearest descendants that have values; a node without one stays absent.
 */
final class InclusiveExclusiveDeriver {
  private static final int NONE = -1;

  private final CallTree tree;
  private int[] lastNodes = {};
  private int[] lastAncestors = {};

  InclusiveExclusiveDeriver(CallTree tree) {
    this.tree = tree;
  }

  Cells derive(Cells given, boolean fromInclusive) {
    Cells parts = given.keeping(field -> field == Field.VALUE || field == Field.DENOMINATOR);
    if (parts.size() == 0) {
      return parts;
    }
    Cells valued = AbsentCells.present(parts);
    int[] ancestors = ancestorPositions(valued.nodes());
    return valued.mapFields(
        valued.nodes(),
        numbers -> {
          double[] derived = numbers.clone();
          // Descending ids reach every child before its parent.
          for (int i = derived.length - 1; i >= 0; i--) {
            if (ancestors[i] != NONE && !Double.isNaN(numbers[i])) {
              derived[ancestors[i]] += fromInclusive ? -numbers[i] : derived[i];
            }
          }
          return derived;
        });
  }

  /** For each of the nodes, the position of its nearest ancestor among them. */
  private int[] ancestorPositions(int[] nodes) {
    if (!Arrays.equals(nodes, lastNodes)) {
      Map<Integer, Integer> throughGaps = new HashMap<>();
      lastNodes = nodes;
      lastAncestors =
          Arrays.stream(nodes).map(id -> nearest(tree.parent(id), nodes, throughGaps)).toArray();
    }
    return lastAncestors;
  }

  /** Remembers the answer for nodes without values, or a long gap would be climbed many times. */
  private int nearest(int start, int[] nodes, Map<Integer, Integer> throughGaps) {
    List<Integer> gap = new ArrayList<>();
    int found = NONE;
    for (int at = start; at >= 0; at = tree.parent(at)) {
      int position = Arrays.binarySearch(nodes, at);
      if (position >= 0 || throughGaps.containsKey(at)) {
        found = throughGaps.getOrDefault(at, position);
        break;
      }
      gap.add(at);
    }
    for (int id : gap) {
      throughGaps.put(id, found);
    }
    return found;
  }
}
