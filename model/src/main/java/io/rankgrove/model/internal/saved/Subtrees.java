package io.rankgrove.model.internal.saved;

import io.rankgrove.model.Edge;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.read.RankCells;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.model.internal.tree.Edges;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Cuts the shapes of fragments out of a dictionary. */
final class Subtrees {
  private final CallTree dictionary;

  /** The position of each id in the shape that was built last. */
  private final int[] positions;

  /** Ranks mostly have equal trees, and a shape that is used again is encoded only once. */
  private BitSet lastIds = new BitSet();

  private Shape lastShape = Shape.EMPTY;

  Subtrees(CallTree dictionary) {
    this.dictionary = dictionary;
    positions = new int[dictionary.size()];
  }

  /** Gives a fragment these numbers, and the nodes that they need. */
  Fragment.Builder fill(Fragment.Builder fragment, List<RankCells.Entry> entries) {
    return fragment.shape(shapeOf(entries)).columns(entries.stream().map(this::column).toList());
  }

  /** The nodes that these numbers need. */
  Shape shapeOf(List<RankCells.Entry> entries) {
    BitSet ids = withAncestors(entries.stream().flatMapToInt(e -> IntStream.of(e.cells().nodes())));
    if (!ids.equals(lastIds)) {
      lastShape = start(ids).build();
      lastIds = ids;
    }
    return lastShape;
  }

  /** Cells at their positions in the shape that was built last. */
  Cells byPosition(Cells cells) {
    return new Cells(
        IntStream.of(cells.nodes()).map(id -> positions[id]).toArray(), cells.fields());
  }

  /** The nodes from a root or a bookmark down to this one. */
  Shape path(int id) {
    return start(withAncestors(IntStream.of(id))).build();
  }

  Shape callGraph(Collection<Edge> edges) {
    Shape.Builder shape =
        start(
            withAncestors(edges.stream().flatMapToInt(e -> IntStream.of(e.caller(), e.callee()))));
    Edges.renumber(edges, id -> positions[id])
        .forEach(edge -> shape.link(edge.caller(), edge.callee()));
    return shape.build();
  }

  private BitSet withAncestors(IntStream nodes) {
    BitSet ids = new BitSet();
    nodes.forEach(
        id -> {
          for (int at = id; at >= 0 && !ids.get(at); at = dictionary.parent(at)) {
            ids.set(at);
          }
        });
    return ids;
  }

  private Shape.Builder start(BitSet ids) {
    lastIds = new BitSet();
    lastShape = Shape.EMPTY;
    Shape.Builder shape = Shape.builder();
    for (int id = ids.nextSetBit(0); id >= 0; id = ids.nextSetBit(id + 1)) {
      int parent = dictionary.parent(id);
      positions[id] = shape.add(parent < 0 ? parent : positions[parent], dictionary.node(id));
    }
    return shape;
  }

  private MetricColumn column(RankCells.Entry entry) {
    Cells cells = entry.cells();
    MetricColumn column = MetricColumn.of(entry.metric());
    for (Map.Entry<Field, double[]> field : cells.fields().entrySet()) {
      double[] numbers = Cells.absent(lastShape.size());
      for (int i = 0; i < cells.size(); i++) {
        numbers[positions[cells.nodes()[i]]] = field.getValue()[i];
      }
      column = column.with(field.getKey(), numbers);
    }
    return column;
  }
}
