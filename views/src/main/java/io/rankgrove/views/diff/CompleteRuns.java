package io.rankgrove.views.diff;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.JobState;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Message;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobSnapshot;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Refuses the runs that a gate cannot judge: part of a run takes less time than all of it, and
 * would pass. Profiles of only some ranks are whole as far as they go, so they may be compared with
 * profiles of the same ranks. For one comparison.
 */
final class CompleteRuns {
  private final Message gateOption;
  private final Set<List<Integer>> rankSets = new HashSet<>();
  private boolean anyLacksRanks;

  CompleteRuns(Message gateOption) {
    this.gateOption = gateOption;
  }

  JobData checking(JobData job) {
    return scope -> {
      JobSnapshot run = job.open(scope);
      try {
        check(run.status(), run.live());
        return run;
      } catch (BadInputException e) {
        run.close();
        throw e;
      }
    };
  }

  private void check(JobStatus status, boolean live) {
    boolean complete = status.state() == JobState.COMPLETE;
    if (status.state() == JobState.FAILED || (live && !complete)) {
      throw new BadInputException(
          Message.of(
              "the run %s%s, and a gate judges only complete runs; compare without %s, or wait for its end",
              status.state() == JobState.FAILED ? "has failed" : "is " + status.state().word(),
              status.warnings().isEmpty() ? "" : " (" + String.join("; ", status.warnings()) + ")",
              gateOption));
    }
    anyLacksRanks |= !complete;
    rankSets.add(status.ranks().stream().map(RankStatus::rank).toList());
    if (anyLacksRanks && rankSets.size() > 1) {
      throw new BadInputException(
          Message.of(
              "the ranks are not those of the other runs, and %s lacks some of its own; give every run the files of the same ranks, or compare without %s",
              complete ? "one of those" : "it", gateOption));
    }
  }
}
