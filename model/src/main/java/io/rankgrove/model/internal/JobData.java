package io.rankgrove.model.internal;

import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.history.JobHistory;
import io.rankgrove.model.BadInputException;

/** A merged job that can be read, wherever it is kept. */
@FunctionalInterface
public interface JobData {
  /**
   * Opens the job as it is now. The scope's rank and its choice of statistics narrow what is read;
   * the caller applies the rest and closes the snapshot.
   */
  JobSnapshot open(Scope scope);

  /**
   * Opens the stored windows that start in an interval, each as a rank with the window's number.
   * {@link JobHistory} makes sense of them.
   */
  default JobSnapshot history(Interval starts) {
    throw new BadInputException(
        "a file has no history; --last, --since and --until are for a job, as in job:NAME");
  }
}
