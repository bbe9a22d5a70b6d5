package io.rankgrove.server.backend;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.internal.read.JobData;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The jobs that the API answers for. Thread-safe. Reads may fail until it is ready. */
public interface Jobs {
  /** Those whose names have this start, sorted by name. */
  List<JobStatus> list(String prefix);

  Optional<JobStatus> status(String job);

  /** The data of a job that has a {@link #status}. */
  JobData data(String job);

  /** Whether all that has been received so far, of any job, was merged in time. */
  boolean awaitMerged(Duration timeout) throws InterruptedException;

  /** Whether the deletion took effect in time. If not, it is stored and will. */
  boolean delete(String job, Duration timeout);
}
