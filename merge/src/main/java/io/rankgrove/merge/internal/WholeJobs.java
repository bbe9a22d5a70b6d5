package io.rankgrove.merge.internal;

import io.rankgrove.merge.internal.active.JobWriter;
import io.rankgrove.merge.internal.store.JobSource;
import io.rankgrove.merge.internal.store.OpenJobPart;
import io.rankgrove.merge.internal.topology.JobWatcher;
import io.rankgrove.merge.internal.topology.NotReadyException;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.history.HistoryQuery;
import io.rankgrove.model.internal.merge.Backlog;
import io.rankgrove.model.internal.merge.JobProgress;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobSnapshot;
import io.rankgrove.model.internal.read.OpenPart;
import io.rankgrove.model.internal.read.RangeSnapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** Puts jobs together from all partitions. It gives all of a job or throws, never a part. */
final class WholeJobs {
  /** Long enough for a quick rebalance, short enough to hold a request. */
  private static final Duration WAIT_FOR = Duration.ofSeconds(2);

  private static final Duration TRY_EVERY = Duration.ofMillis(100);

  private final Supplier<List<JobSource>> partitions;
  private final Supplier<Backlog> backlog;
  private final Duration stallAfter;
  private final JobWatcher watcher;
  private final boolean givesCurrentNames;

  /** The supplier gives every partition, or throws {@link NotReadyException}. */
  WholeJobs(
      Supplier<List<JobSource>> partitions,
      Supplier<Backlog> backlog,
      Duration stallAfter,
      JobWatcher watcher) {
    this(partitions, backlog, stallAfter, watcher, false);
  }

  private WholeJobs(
      Supplier<List<JobSource>> partitions,
      Supplier<Backlog> backlog,
      Duration stallAfter,
      JobWatcher watcher,
      boolean givesCurrentNames) {
    this.givesCurrentNames = givesCurrentNames;
    this.watcher = watcher;
    this.backlog = backlog;
    this.partitions = partitions;
    this.stallAfter = stallAfter;
  }

  /**
   * The same, asked by the names that jobs were sent under, but answering with their current ones.
   */
  WholeJobs withCurrentNames() {
    return new WholeJobs(partitions, backlog, stallAfter, watcher, true);
  }

  /**
   * The condensed progress in each partition, of the jobs whose first or current name has this
   * start.
   */
  Map<String, List<JobProgress>> parts(String prefix) {
    return patiently(
        all -> {
          Map<String, List<JobProgress>> parts = new HashMap<>();
          for (JobSource partition : all) {
            partition
                .jobs(prefix)
                .forEach(
                    (job, part) ->
                        parts.computeIfAbsent(job, unused -> new ArrayList<>(1)).add(part));
          }
          parts.remove(JobWriter.NO_JOB);
          return parts;
        });
  }

  /** Any one partition knows them all. */
  Map<String, String> newNames() {
    return partitions.get().get(0).newNames();
  }

  Optional<JobStatus> status(String job) {
    return progress(job).map(progress -> status(job, progress));
  }

  Optional<JobProgress> progress(String job) {
    List<JobProgress> parts =
        patiently(
            all -> all.stream().flatMap(partition -> partition.progress(job).stream()).toList());
    return parts.isEmpty() ? Optional.empty() : Optional.of(JobProgress.sum(parts));
  }

  /** Opening it throws {@link NoSuchJobException} if there is no such job by then. */
  JobData data(String job) {
    return new JobData() {
      @Override
      public JobSnapshot open(Scope scope) {
        return WholeJobs.this.open(job, scope);
      }

      @Override
      public JobSnapshot history(HistoryQuery query) {
        return WholeJobs.this.history(job, query);
      }

      @Override
      public RangeSnapshot ranges(Scope scope) {
        return WholeJobs.this.ranges(job, scope);
      }
    };
  }

  JobSnapshot open(String job, Scope scope) {
    return open(job, partition -> partition.open(job, scope));
  }

  JobSnapshot history(String job, HistoryQuery query) {
    return open(job, partition -> partition.history(job, query));
  }

  RangeSnapshot ranges(String job, Scope scope) {
    return openAll(
        job,
        partition -> partition.ranges(job, scope),
        (status, parts) -> new RangeSnapshot(status, true, parts));
  }

  private JobSnapshot open(String job, Function<JobSource, Optional<OpenJobPart>> opening) {
    return openAll(
        job, opening, (status, parts) -> new JobSnapshot(status, true, List.copyOf(parts)));
  }

  private <P extends OpenPart, S> S openAll(
      String job,
      Function<JobSource, Optional<P>> opening,
      BiFunction<JobStatus, List<P>, S> whole) {
    return patiently(
        all -> {
          List<P> parts = new ArrayList<>();
          try {
            all.forEach(partition -> opening.apply(partition).ifPresent(parts::add));
            if (parts.isEmpty()) {
              throw new NoSuchJobException(job);
            }
            JobProgress progress = JobProgress.sum(parts.stream().map(OpenPart::progress).toList());
            return whole.apply(status(job, progress), parts);
          } catch (RuntimeException | Error e) {
            parts.forEach(OpenPart::close);
            throw e;
          }
        });
  }

  JobStatus status(String job, JobProgress progress) {
    JobStatus status =
        watcher.judge(progress.status(job, System.currentTimeMillis(), backlog.get(), stallAfter));
    return givesCurrentNames && !progress.edits().name().isEmpty()
        ? status.with(progress.edits().name(), status.state(), status.metadata())
        : status;
  }

  private <T> T patiently(Function<List<JobSource>, T> read) {
    long deadline = System.nanoTime() + WAIT_FOR.toNanos();
    while (true) {
      try {
        return read.apply(partitions.get());
      } catch (NotReadyException e) {
        if (System.nanoTime() - deadline > 0) {
          throw e;
        }
        LockSupport.parkNanos(TRY_EVERY.toNanos());
      }
    }
  }
}
