package io.rankgrove.model.internal.read;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Message;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.history.HistoryQuery;
import io.rankgrove.model.internal.history.Stretch;

/** A merged job that can be read, wherever it is kept. */
@FunctionalInterface
public interface JobData {
  /**
   * Opens the job as it is now. The scope's rank and its choice of statistics narrow what is read;
   * the caller applies the rest and closes the snapshot.
   */
  JobSnapshot open(Scope scope);

  /** Opens the job's time ranges as they are now. Of the scope, only the rank counts. */
  default RangeSnapshot ranges(Scope scope) {
    throw new BadInputException("this source keeps no time ranges");
  }

  /** The part of its history that the job's numbers are of. */
  default Stretch stretch() {
    return Stretch.WHOLE;
  }

  /**
   * Opens stored windows. {@link JobHistory}, {@link JobStretch} and {@link RankLoads} make sense
   * of them.
   */
  default JobSnapshot history(HistoryQuery query) {
    throw new NoHistoryException(
        Message.of(
            "a file has no history; %s, %s and %s are for job:NAME, a saved job or a spool",
            Message.option("last"), Message.option("since"), Message.option("until")));
  }
}
