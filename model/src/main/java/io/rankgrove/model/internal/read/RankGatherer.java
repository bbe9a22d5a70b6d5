package io.rankgrove.model.internal.read;

import io.rankgrove.model.Edge;
import io.rankgrove.model.Layer;
import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.tree.Cells;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Groups stored cells, which come in the order of their ranks, into one rank at a time. */
public final class RankGatherer {
  private final Consumer<RankCells> action;
  private @Nullable RankCells current;

  public RankGatherer(Consumer<RankCells> action) {
    this.action = action;
  }

  public void add(Layer layer, Metric metric, Cells cells) {
    rankOf(layer).entries().add(new RankCells.Entry(layer, metric, cells));
  }

  public void addEdges(Layer layer, Collection<Edge> edges) {
    rankOf(layer).edges().addAll(edges);
  }

  /** Hands over the rank in hand. */
  public void finish() {
    if (current != null) {
      action.accept(current);
      current = null;
    }
  }

  private RankCells rankOf(Layer layer) {
    if (current == null || current.rank() != layer.rank()) {
      finish();
      current = new RankCells(layer.rank(), new ArrayList<>(), new HashSet<>());
    }
    return current;
  }
}
