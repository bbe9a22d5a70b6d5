package io.rankgrove.merge.internal.topology;

import java.util.ArrayList;
import java.util.List;

/** Stands in for the task that publishes a watched job. */
public final class PublishingSide {
  private final WatchedJob job;

  public PublishingSide(String name, long updatedMs) {
    job = new WatchedJob(name, List.of());
    job.published(updatedMs, List.of());
  }

  public WatchedJob job() {
    return job;
  }

  public boolean isReleased() {
    return job.isReleased();
  }

  /** Those that the watcher has handed over since the last call. */
  public List<byte[]> takeAlerts() {
    List<byte[]> alerts = new ArrayList<>();
    for (WatchedJob.Change change; (change = job.nextChange()) != null; ) {
      if (change.alert() != null) {
        alerts.add(change.alert());
      }
    }
    return alerts;
  }
}
