package io.rankgrove.model.internal.split;

import io.rankgrove.model.Edge;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.tree.Cells;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Collects some of a fragment's nodes, edges and columns, and builds a fragment of them. */
final class FragmentPart {
  private final Fragment whole;
  private final List<MetricColumn> columns;
  private final Shape.Builder shape = Shape.builder();

  /** From positions in the whole to positions in this part. */
  private final Map<Integer, Integer> positions = new HashMap<>();

  private final List<Integer> valued = new ArrayList<>();

  FragmentPart(Fragment whole, List<MetricColumn> columns) {
    this.whole = whole;
    this.columns = columns;
  }

  boolean contains(int node) {
    return positions.containsKey(node);
  }

  void addWithValues(int node) {
    add(node);
    valued.add(node);
  }

  void add(Edge edge) {
    shape.link(add(edge.caller()), add(edge.callee()));
  }

  /** Parameters and metadata travel in the first part only. */
  Fragment build(int part, int partCount) {
    Fragment.Builder builder =
        whole.toBuilder()
            .part(part, partCount)
            .shape(shape.build())
            .openNode(positions.getOrDefault(whole.openNode(), Fragment.NOTHING_OPEN))
            .columns(columns.stream().map(this::select).toList());
    return (part == 0 ? builder : builder.parameters(Map.of()).metadata(Map.of())).build();
  }

  /** Adds a node after the ancestors that the part lacks, and returns its position here. */
  private int add(int node) {
    Deque<Integer> lacking = new ArrayDeque<>();
    for (int at = node; at >= 0 && !contains(at); at = whole.shape().parent(at)) {
      lacking.push(at);
    }
    for (int at : lacking) {
      positions.put(at, shape.add(positionOf(whole.shape().parent(at)), whole.shape().node(at)));
    }
    return positionOf(node);
  }

  /** The marks for a root and for a bookmark stand for themselves. */
  private int positionOf(int node) {
    return positions.getOrDefault(node, node);
  }

  private MetricColumn select(MetricColumn column) {
    MetricColumn selected = column;
    for (Map.Entry<Field, double[]> field : column.fields().entrySet()) {
      double[] numbers = Cells.absent(shape.size());
      valued.forEach(node -> numbers[positionOf(node)] = field.getValue()[node]);
      selected = selected.with(field.getKey(), numbers);
    }
    return selected;
  }
}
