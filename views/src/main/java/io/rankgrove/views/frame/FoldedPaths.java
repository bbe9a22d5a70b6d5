package io.rankgrove.views.frame;

import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.frame.LibraryFolding;
import io.rankgrove.model.internal.assemble.TreeGraphs;
import io.rankgrove.views.format.Derivation.Origin;
import java.util.HashMap;
import java.util.Map;

/** Traces a folded tree's nodes back to their job's paths, by which the other views know them. */
final class FoldedPaths {
  private FoldedPaths() {}

  /** By the path id in the folded tree. */
  static Map<Long, Origin> origins(Graph unfolded, LibraryFolding folding) {
    long[] before = TreeGraphs.pathIds(unfolded);
    long[] after = TreeGraphs.pathIds(folding.frame().graph());
    Map<Long, Origin> origins = new HashMap<>();
    for (int id = 0; id < before.length; id++) {
      boolean inner = folding.inner().get(id);
      origins.merge(
          after[folding.nodes()[id]],
          new Origin(before[id], inner ? 0 : 1, inner),
          (first, next) ->
              new Origin(
                  first.pathId(),
                  first.paths() + next.paths(),
                  first.hasInnerFrames() || next.hasInnerFrames()));
    }
    return origins;
  }
}
