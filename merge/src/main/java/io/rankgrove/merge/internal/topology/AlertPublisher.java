package io.rankgrove.merge.internal.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.merge.internal.publish.TopPaths.TopPath;
import io.rankgrove.merge.internal.publish.TreeStore;
import io.rankgrove.merge.internal.topology.RecordForwarder.Sink;
import io.rankgrove.model.JobState;
import io.rankgrove.model.JobStatus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Hands the jobs of a second-stage task to the {@link JobWatcher}, and stores and sends the alerts
 * that come back. Used by the task's thread.
 */
final class AlertPublisher implements AutoCloseable {

  private static final long COLLECT_EVERY_MS = 500;

  private final JobWatcher watcher;
  private final TreeStore trees;
  private final RecordForwarder forwarder;
  private final TaskTimers timers;
  private final TaskTimers.Alarm collection;
  private final Map<String, WatchedJob> watched = new HashMap<>();

  AlertPublisher(
      JobWatcher watcher, TreeStore trees, RecordForwarder forwarder, TaskTimers timers) {
    this.watcher = watcher;
    this.trees = trees;
    this.forwarder = forwarder;
    this.timers = timers;
    collection = timers.alarm(this::collect);
    trees.watchedJobs().forEach(job -> watcher.watch(begin(job)));
  }

  void published(JobStatus status, List<TopPath> top) {
    String job = status.job();
    WatchedJob known = watched.get(job);
    if (known != null) {
      known.published(status.updatedMs(), top);
    } else if (status.state() != JobState.COMPLETE || !trees.alerts(job).isEmpty()) {
      trees.setWatched(job, true);
      WatchedJob begun = begin(job);
      begun.published(status.updatedMs(), top);
      watcher.watch(begun);
    }
  }

  void deleted(String job) {
    end(job);
    trees.alerts(job).keySet().forEach(id -> put(job, id, null));
  }

  @Override
  public void close() {
    watched.values().forEach(WatchedJob::end);
  }

  private WatchedJob begin(String job) {
    WatchedJob begun = new WatchedJob(job, List.copyOf(trees.alerts(job).values()));
    watched.put(job, begun);
    collection.ringBy(timers.nowMs() + COLLECT_EVERY_MS);
    return begun;
  }

  private void end(String job) {
    WatchedJob known = watched.remove(job);
    if (known != null) {
      known.end();
      trees.setWatched(job, false);
    }
  }

  private void collect() {
    for (WatchedJob job : List.copyOf(watched.values())) {
      // Asked first, since the watcher releases a job after its last alerts.
      boolean isReleased = job.isReleased();
      for (WatchedJob.Change change; (change = job.nextChange()) != null; ) {
        put(job.name(), change.id(), change.alert());
      }
      if (isReleased) {
        end(job.name());
      }
    }
    if (!watched.isEmpty()) {
      collection.ringBy(timers.nowMs() + COLLECT_EVERY_MS);
    }
  }

  private void put(String job, String id, byte @Nullable [] alert) {
    trees.saveAlert(job, id, alert);
    forwarder.send(Sink.ALERTS, (job + '/' + id).getBytes(UTF_8), alert);
  }
}
