package io.rankgrove.server.backend;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.internal.catalog.ListedJob;
import io.rankgrove.model.internal.read.JobData;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * The jobs that the API answers for, by their current names. Thread-safe. Reads may fail until it
 * is ready.
 */
public interface Jobs {
  /** Those whose names have this start, in no order. */
  List<ListedJob> list(String prefix);

  Optional<JobStatus> status(String job);

  /**
   * The names of the renamed jobs, by those that they were sent under. Empty while the stores do
   * not answer, since alerts and rejections are listed then too.
   */
  Map<String, String> newNames();

  /** The data of a job that has a {@link #status}. */
  JobData data(String job);

  /** Whether all that has been received so far, of any job, was merged in time. */
  CompletableFuture<Boolean> whenMerged(Duration timeout);

  /**
   * The names of those that have records in the merger's backlog. It reads the backlog, and gives
   * nothing if the timeout passes first.
   */
  Optional<Set<String>> unmerged(Duration timeout) throws InterruptedException;

  /** Whether the deletion took effect in time. If not, it is stored and will. May block. */
  CompletableFuture<Boolean> delete(String job, Duration timeout);
}
