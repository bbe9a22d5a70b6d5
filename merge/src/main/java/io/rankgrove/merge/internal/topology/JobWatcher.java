package io.rankgrove.merge.internal.topology;

import io.rankgrove.model.JobStatus;

/**
 * Watches jobs for trouble, on threads of its own. Each job is given to the watcher of one
 * instance: the one that publishes its tree. Both methods must be quick and must not throw.
 */
public interface JobWatcher {

  /** From now until {@link WatchedJob#isOver}. */
  void watch(WatchedJob job);

  /** The status with what the watcher of any instance has found: a running job may be hung. */
  JobStatus judge(JobStatus status);
}
