package io.rankgrove.model.internal.summary;

import io.rankgrove.model.Edge;
import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.read.JobSnapshot;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.model.internal.tree.Edges;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The merged tree of some ranks with its statistics across them. Not thread-safe. */
public record TreeSummary(CallTree tree, Map<Metric, RankMoments> moments, Set<Edge> edges) {

  public static TreeSummary empty() {
    return new TreeSummary(CallTree.merged(), new HashMap<>(), new HashSet<>());
  }

  /** Reads a snapshot, one rank at a time. */
  public static TreeSummary of(JobSnapshot snapshot) {
    TreeSummary summary = empty();
    snapshot.forEachRank(
        summary.tree,
        rank -> {
          summary.edges.addAll(rank.edges());
          rank.acrossThreads()
              .forEach((metric, cells) -> summary.momentsOf(metric).add(rank.rank(), cells));
        });
    return summary;
  }

  /** Adds the summary of other ranks. */
  public void add(TreeSummary other) {
    int[] ids = new int[other.tree.size()];
    for (int id = 0; id < ids.length; id++) {
      int parent = other.tree.parent(id);
      ids[id] = tree.intern(parent < 0 ? parent : ids[parent], other.tree.node(id));
    }
    other.moments.forEach((metric, added) -> momentsOf(metric).add(added, ids));
    edges.addAll(Edges.renumber(other.edges, id -> ids[id]));
  }

  private RankMoments momentsOf(Metric metric) {
    return moments.computeIfAbsent(metric, m -> new RankMoments(m, new double[0]));
  }
}
