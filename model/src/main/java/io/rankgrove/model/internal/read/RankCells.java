package io.rankgrove.model.internal.read;

import io.rankgrove.model.Edge;
import io.rankgrove.model.Layer;
import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.tree.Cells;
import java.util.List;
import java.util.Set;

/** Everything visible of one rank as it is stored, in dictionary ids. */
public record RankCells(int rank, List<Entry> entries, Set<Edge> edges) {
  /** Some cells of a layer. A layer may have several entries for one metric. */
  public record Entry(Layer layer, Metric metric, Cells cells) {}
}
