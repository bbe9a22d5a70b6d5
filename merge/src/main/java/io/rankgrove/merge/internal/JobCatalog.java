package io.rankgrove.merge.internal;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.internal.catalog.ListedJob;
import io.rankgrove.model.internal.merge.JobProgress;
import io.rankgrove.model.internal.read.JobData;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The jobs as users know them: asked for, and answered with, their current names. Thread-safe. */
public final class JobCatalog {
  private final WholeJobs jobs;

  /** By the names that they were sent under. They give way when the heap is short. */
  private final Map<String, SoftReference<Ended>> ended = new ConcurrentHashMap<>();

  /** A job that has ended, which is listed like this for as long as its partitions say the same. */
  private record Ended(List<JobProgress> parts, ListedJob job) {}

  JobCatalog(WholeJobs withCurrentNames) {
    jobs = withCurrentNames;
  }

  /** Those whose names have this start, in no order. */
  public List<ListedJob> list(String prefix) {
    Map<String, List<JobProgress>> all = jobs.parts(prefix);
    if (prefix.isEmpty() && ended.size() > all.size()) {
      ended.keySet().retainAll(all.keySet());
    }
    List<ListedJob> listed = new ArrayList<>(all.size());
    all.forEach(
        (sentAs, parts) -> {
          // While a rename is on its way, only some partitions know the job by its new name.
          ListedJob job =
              listed(
                  sentAs,
                  sentAs.startsWith(prefix)
                      ? parts
                      : jobs.progress(sentAs)
                          .map(whole -> List.of(whole.condensed()))
                          .orElse(parts));
          if (job.outline().job().startsWith(prefix)) {
            listed.add(job);
          }
        });
    return listed;
  }

  public Optional<JobStatus> status(String name) {
    return jobs.status(name)
        .filter(status -> status.job().equals(name))
        .or(
            () ->
                list(name).stream()
                    .map(ListedJob::outline)
                    .filter(status -> status.job().equals(name))
                    .findFirst()
                    .flatMap(renamed -> jobs.status(renamed.sentAs())));
  }

  /** The names of the renamed jobs, by those that they were sent under. */
  public Map<String, String> newNames() {
    return jobs.newNames();
  }

  /** Throws {@link NoSuchJobException} if there is no such job, now or when it is opened. */
  public JobData data(String name) {
    return jobs.data(status(name).orElseThrow(() -> new NoSuchJobException(name)).sentAs());
  }

  private ListedJob listed(String sentAs, List<JobProgress> parts) {
    SoftReference<Ended> kept = ended.get(sentAs);
    Ended known = kept == null ? null : kept.get();
    if (known != null && known.parts.equals(parts)) {
      return known.job;
    }
    JobProgress sum = JobProgress.sumCondensed(parts);
    ListedJob job =
        new ListedJob(jobs.status(sentAs, sum), sum.tally(), () -> jobs.status(sentAs, sum));
    if (job.hasEnded()) {
      ended.put(sentAs, new SoftReference<>(new Ended(parts, job)));
    }
    return job;
  }
}
