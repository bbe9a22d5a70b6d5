package io.rankgrove.model.internal.read;

import io.rankgrove.model.internal.history.HistoryExtent;

/**
 * How many ranks a job had at some moment, and what time its history covered. A reader of the
 * history that knows a recent one need not open the job to learn which windows to ask for.
 */
public record JobExtent(int ranks, HistoryExtent history) {
  public static final JobExtent UNKNOWN = new JobExtent(0, HistoryExtent.NONE);

  public static JobExtent of(JobSnapshot snapshot) {
    return new JobExtent(snapshot.status().ranks().size(), snapshot.historyExtent());
  }
}
