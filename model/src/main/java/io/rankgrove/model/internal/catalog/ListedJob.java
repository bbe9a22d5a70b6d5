package io.rankgrove.model.internal.catalog;

import io.rankgrove.model.JobStatus;

/**
 * A job as a list has it.
 *
 * @param status may leave out the ranks that have ended well in one life, of which no warning
 *     speaks
 * @param tally of all its ranks
 */
public record ListedJob(JobStatus status, RankTally tally) {
  /** Takes a status that has every rank. */
  public static ListedJob of(JobStatus whole) {
    return new ListedJob(whole, RankTally.of(whole.ranks()));
  }
}
