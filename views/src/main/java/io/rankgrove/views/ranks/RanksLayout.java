package io.rankgrove.views.ranks;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Wording;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.ranks.Place;
import io.rankgrove.model.ranks.Scaling;
import io.rankgrove.views.text.Text;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the writers need to know of a request for the view across ranks.
 *
 * @param showsAllRows whether the request chose the rows, so that a table must not cut them
 */
record RanksLayout(
    @Nullable Scaling scaling,
    boolean grouped,
    boolean showsAllRows,
    boolean sorted,
    Optional<Integer> thread,
    Wording wording) {
  boolean placesAreThreads() {
    return scaling != null && !placesAreGroups();
  }

  boolean placesAreGroups() {
    return grouped || scaling == Scaling.STRONG;
  }

  static String percentileName(double percent) {
    return "p" + Text.exact(percent);
  }

  /** The path that a node is known by: in a call graph there are many, so its name alone. */
  static List<String> path(Graph graph, int node) {
    return graph.isTree() ? graph.path(node) : List.of(graph.node(node).name());
  }

  /** The host of a place's ranks, or nothing if they have several or none. */
  static Function<Place, String> hosts(JobStatus status) {
    NavigableMap<Integer, String> byRank = new TreeMap<>();
    status.ranks().forEach(rank -> byRank.put(rank.rank(), rank.host()));
    return place -> {
      Set<String> hosts =
          Set.copyOf(byRank.subMap(place.rank(), true, place.lastRank(), true).values());
      return hosts.size() == 1 ? hosts.iterator().next() : "";
    };
  }
}
