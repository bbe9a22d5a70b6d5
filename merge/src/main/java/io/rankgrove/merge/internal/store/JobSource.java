package io.rankgrove.merge.internal.store;

import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.history.HistoryQuery;
import io.rankgrove.model.internal.merge.JobProgress;
import io.rankgrove.model.internal.read.RangePart;
import java.util.Map;
import java.util.Optional;

/** The jobs of one partition, on this instance or another. */
public interface JobSource {
  /**
   * The {@link JobProgress#condensed} progress of each job whose first or current name has this
   * start. Here and below, a job goes by the name that it was sent under.
   */
  Map<String, JobProgress> jobs(String prefix);

  Optional<JobProgress> progress(String job);

  /** The current names of all renamed jobs, also of those that are only in other partitions. */
  Map<String, String> newNames();

  /** The caller closes the part. Of the scope, only the rank and the statistics count. */
  Optional<OpenJobPart> open(String job, Scope scope);

  /** The same for some windows of its history. */
  Optional<OpenJobPart> history(String job, HistoryQuery query);

  /** The same for its time ranges. */
  Optional<RangePart> ranges(String job, Scope scope);
}
