package io.rankgrove.views.history;

import io.rankgrove.model.internal.read.RankLoads;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Consecutive ranks as one row of a heat map. Each window has the seconds of the rank that worked
 * most in it, since a mean would hide one slow rank among hundreds.
 *
 * @param busiest that rank, for each window
 */
record LoadRow(List<RankLoads.Rank> ranks, List<RankLoads.Rank> busiest) {
  static List<LoadRow> of(RankLoads loads, int mostRows) {
    List<RankLoads.Rank> all = loads.ranks();
    int size = (all.size() - 1) / mostRows + 1;
    return IntStream.iterate(0, first -> first < all.size(), first -> first + size)
        .mapToObj(first -> all.subList(first, Math.min(first + size, all.size())))
        .map(
            ranks ->
                new LoadRow(
                    ranks,
                    IntStream.range(0, loads.windows().size())
                        .mapToObj(window -> busiestOf(ranks, window))
                        .toList()))
        .toList();
  }

  int firstRank() {
    return ranks.get(0).rank();
  }

  int lastRank() {
    return ranks.get(ranks.size() - 1).rank();
  }

  long mergedUntilMs() {
    return ranks.stream().mapToLong(RankLoads.Rank::mergedUntilMs).min().orElseThrow();
  }

  double[] seconds(Function<RankLoads.Rank, double[]> load) {
    return IntStream.range(0, busiest.size())
        .mapToDouble(window -> load.apply(busiest.get(window))[window])
        .toArray();
  }

  private static RankLoads.Rank busiestOf(List<RankLoads.Rank> ranks, int window) {
    RankLoads.Rank busiest = ranks.get(0);
    for (RankLoads.Rank rank : ranks) {
      if (Double.isNaN(busiest.work()[window]) || rank.work()[window] > busiest.work()[window]) {
        busiest = rank;
      }
    }
    return busiest;
  }
}
