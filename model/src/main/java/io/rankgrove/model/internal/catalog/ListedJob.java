package io.rankgrove.model.internal.catalog;

import io.rankgrove.model.JobState;
import io.rankgrove.model.JobStatus;
import java.util.function.Supplier;

/**
 * A job as a list has it. Its statuses may leave out ranks of which no warning speaks: those in
 * their first life that have ended well or, unless one has failed, still run.
 *
 * @param outline for choosing and sorting; its age and the merger's lag may be out of date
 * @param tally of all its ranks
 * @param current makes the status of this moment, which is too costly to do for every job
 */
public record ListedJob(JobStatus outline, RankTally tally, Supplier<JobStatus> current) {
  /** Takes a status that has every rank. */
  public static ListedJob of(JobStatus whole) {
    return new ListedJob(whole, RankTally.of(whole.ranks()), () -> whole);
  }

  /** Whether only new data or an edit can change its outline. */
  public boolean hasEnded() {
    return outline.state() == JobState.COMPLETE || outline.state() == JobState.FAILED;
  }

  public JobStatus status() {
    return hasEnded() ? current.get() : outline;
  }
}
