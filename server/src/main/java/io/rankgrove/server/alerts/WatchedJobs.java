package io.rankgrove.server.alerts;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.internal.read.JobData;
import java.util.Optional;

/** What the watcher reads. Thread-safe. Reads fail while a partition has no owner. */
public interface WatchedJobs {

  Optional<JobStatus> status(String job);

  JobData data(String job);

  /** When the job last gained data here. A restored job's status has the older time of its run. */
  Optional<Long> writtenMs(String job);
}
