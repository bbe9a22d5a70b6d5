package io.rankgrove.merge.internal.active;

import io.rankgrove.merge.internal.store.OpenJobPart;
import io.rankgrove.merge.internal.store.SummarySource;
import io.rankgrove.model.frame.Scope;
import java.util.Optional;

/** Gives the jobs of a partition for summing up. */
record ActiveSummarySource(ActiveJobs jobs, JobReader reader, Replay replay)
    implements SummarySource {
  @Override
  public Optional<Snapshot> snapshot(String name) {
    return jobs.inspect(
        name,
        job -> {
          if (!job.stored.exists() || replay.isUnderWay()) {
            return Optional.empty();
          }
          OpenJobPart part = reader.totals(job.stored, job, Scope.ALL.withoutStatistics());
          return Optional.of(new Snapshot(part, job.stored.header().stamp()));
        });
  }

  @Override
  public SummarySource.Size size(String name) {
    return jobs.inspect(
        name,
        job ->
            new SummarySource.Size(
                job.stored.ledgers.size(), job.nodeCount(), job.stored.metrics().size()));
  }

  @Override
  public void markPublished(String name, long stamp) {
    jobs.inspect(
        name,
        job -> {
          job.markPublished(stamp);
          return job;
        });
  }
}
