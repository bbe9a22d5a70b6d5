package io.rankgrove.merge.internal;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.internal.catalog.ListedJob;
import io.rankgrove.model.internal.read.JobData;
import java.util.List;
import java.util.Optional;

/** The jobs as users know them: asked for, and answered with, their current names. Thread-safe. */
public final class JobCatalog {
  private final WholeJobs jobs;

  JobCatalog(WholeJobs withCurrentNames) {
    jobs = withCurrentNames;
  }

  /** Those whose names have this start, in no order. */
  public List<ListedJob> list(String prefix) {
    return jobs.jobs(prefix);
  }

  public Optional<JobStatus> status(String name) {
    return statusOfSent(name)
        .filter(status -> status.job().equals(name))
        .or(
            () ->
                list(name).stream()
                    .map(ListedJob::status)
                    .filter(status -> status.job().equals(name))
                    .findFirst()
                    .flatMap(renamed -> statusOfSent(renamed.sentAs())));
  }

  /** Of the job that was sent under this name, whatever it is called now. */
  public Optional<JobStatus> statusOfSent(String sentAs) {
    return jobs.status(sentAs);
  }

  /** Throws {@link NoSuchJobException} if there is no such job, now or when it is opened. */
  public JobData data(String name) {
    return jobs.data(status(name).orElseThrow(() -> new NoSuchJobException(name)).sentAs());
  }
}
