package io.rankgrove.views.frame;

import static java.util.stream.Collectors.toMap;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.frame.Collapse;
import io.rankgrove.model.frame.Location;
import io.rankgrove.model.frame.Rows;
import io.rankgrove.views.option.EnumWords;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Words which ranks and threads the steps leave a number standing for. */
final class Caption {
  private final List<String> phrases = new ArrayList<>();
  private Map<Integer, Integer> threadCounts;
  private boolean ranksApart = true;
  private boolean threadsApart = true;

  Caption(JobStatus status) {
    threadCounts = status.ranks().stream().collect(toMap(RankStatus::rank, RankStatus::threads));
  }

  /** Such as "thread 0, mean over 4 ranks"; empty where there was only one location. */
  String text() {
    return String.join(", ", phrases);
  }

  /** Counts again after a step, such as a filter, that may have changed the locations. */
  void recount(Rows rows) {
    threadCounts = rows.locations().stream().collect(toMap(Location::rank, l -> 1, Integer::sum));
  }

  void add(Step.Locating step) {
    if (step instanceof Step.OneRank one) {
      phrases.add("rank " + one.rank());
      threadCounts = Map.of(one.rank(), threadCounts.getOrDefault(one.rank(), 0));
    } else if (step instanceof Step.OneThread one) {
      phrases.add("thread " + one.thread());
      threadsApart = false;
    } else if (step instanceof Step.Merge merge) {
      combine("total", merge.collapse() != Collapse.THREADS, merge.collapse() != Collapse.RANKS);
    } else if (step instanceof Step.Reduce reduce) {
      combine(EnumWords.of(reduce.function()), true, true);
    }
  }

  private void combine(String function, boolean overRanks, boolean overThreads) {
    int ranks = threadCounts.size();
    int mostThreads = threadCounts.values().stream().reduce(0, Math::max);
    boolean threads = overThreads && threadsApart && mostThreads > 1;
    if (overRanks && ranksApart && ranks > 1) {
      phrases.add(function + " over " + ranks + " ranks" + (threads ? " and their threads" : ""));
    } else if (threads) {
      phrases.add(function + " over " + (ranks == 1 ? mostThreads + " threads" : "threads"));
    }
    ranksApart &= !overRanks;
    threadsApart &= !overThreads;
  }
}
