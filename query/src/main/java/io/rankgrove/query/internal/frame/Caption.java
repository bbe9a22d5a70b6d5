package io.rankgrove.query.internal.frame;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.frame.Collapse;
import java.util.ArrayList;
import java.util.List;

/** Words which ranks and threads the steps leave a number standing for. */
final class Caption {
  private final List<String> phrases = new ArrayList<>();
  private List<RankStatus> ranks;
  private boolean ranksApart = true;
  private boolean threadsApart = true;

  private Caption(JobStatus status) {
    ranks = status.ranks();
  }

  /** Such as "thread 0, mean over 4 ranks"; empty where there was only one location. */
  static String of(List<Step> steps, JobStatus status) {
    Caption caption = new Caption(status);
    steps.forEach(caption::add);
    return String.join(", ", caption.phrases);
  }

  private void add(Step step) {
    if (step instanceof Step.OneRank one) {
      phrases.add("rank " + one.rank());
      ranks = ranks.stream().filter(rank -> rank.rank() == one.rank()).toList();
    } else if (step instanceof Step.OneThread one) {
      phrases.add("thread " + one.thread());
      threadsApart = false;
    } else if (step instanceof Step.Merge merge) {
      combine("total", merge.collapse() != Collapse.THREADS, merge.collapse() != Collapse.RANKS);
    } else if (step instanceof Step.Reduce reduce) {
      combine(Argument.word(reduce.function()), true, true);
    }
  }

  private void combine(String function, boolean overRanks, boolean overThreads) {
    int mostThreads = ranks.stream().mapToInt(RankStatus::threads).max().orElse(0);
    boolean threads = overThreads && threadsApart && mostThreads > 1;
    if (overRanks && ranksApart && ranks.size() > 1) {
      phrases.add(
          function + " over " + ranks.size() + " ranks" + (threads ? " and their threads" : ""));
    } else if (threads) {
      phrases.add(function + " over " + (ranks.size() == 1 ? mostThreads + " threads" : "threads"));
    }
    ranksApart &= !overRanks;
    threadsApart &= !overThreads;
  }
}
