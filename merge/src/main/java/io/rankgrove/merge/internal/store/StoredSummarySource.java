package io.rankgrove.merge.internal.store;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.frame.Scope;
import java.util.Optional;

/** Gives a job for summing up once its last change is committed. */
public final class StoredSummarySource implements SummarySource {
  private final TaskStore own;
  private final JobWriter jobs;
  private final StoreView committed;

  public StoredSummarySource(TaskStore own, JobWriter jobs, StoreView committed) {
    this.own = own;
    this.jobs = jobs;
    this.committed = committed;
  }

  @Override
  public Optional<Snapshot> snapshot(String job) {
    long stamp = stampOf(job);
    JobReader reader = new JobReader(committed);
    return reader.progress() < stamp
        ? Optional.empty()
        : reader.open(job, Scope.ALL.withoutStatistics()).map(part -> new Snapshot(part, stamp));
  }

  @Override
  public Size size(String job) {
    return jobs.size(job);
  }

  @Override
  public void markPublished(String job, long stamp) {
    if (stampOf(job) == stamp) {
      jobs.markPublished(job);
    }
  }

  private long stampOf(String job) {
    return JobHeader.decode(requireNonNull(own.get(new StoreKeys(job).header()))).stamp();
  }
}
