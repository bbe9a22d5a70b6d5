package io.rankgrove.merge.internal.topology;

import io.rankgrove.merge.internal.publish.TopPaths.TopPath;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * What passes between a job's {@link JobWatcher} and the task that publishes the job. Thread-safe.
 *
 * <p>The task stores and sends alerts in its own transaction, so a watcher whose task has been
 * fenced raises nothing. Its successor starts from the alerts that were committed.
 */
public final class WatchedJob {

  /** A null alert removes it. */
  @SuppressWarnings("ArrayRecordComponent") // It is only handed over.
  record Change(String id, byte @Nullable [] alert) {}

  private final String name;
  private final List<byte[]> earlierAlerts;
  private final Queue<Change> changes = new ConcurrentLinkedQueue<>();
  private volatile List<TopPath> topPaths = List.of();
  private volatile long updatedMs;
  private volatile long releasedAtMs = -1;
  private volatile boolean isOver;

  WatchedJob(String name, List<byte[]> earlierAlerts) {
    this.name = name;
    this.earlierAlerts = earlierAlerts;
  }

  public String name() {
    return name;
  }

  /** Those that were stored when this watch began. */
  public List<byte[]> earlierAlerts() {
    return earlierAlerts;
  }

  /** Of the latest published tree. */
  public List<TopPath> topPaths() {
    return topPaths;
  }

  /** When the newest data of the latest published tree arrived; 0 before any. */
  public long updatedMs() {
    return updatedMs;
  }

  /** Whether the job was deleted or released, or is another task's now. */
  public boolean isOver() {
    return isOver;
  }

  /** Stores an alert in place of the one with its id, and sends it. Null removes it. */
  public void put(String id, byte @Nullable [] alert) {
    changes.add(new Change(id, alert));
  }

  /** Ends the watch, unless the job has data from after this {@link #updatedMs}. */
  public void release(long seenUpdatedMs) {
    releasedAtMs = seenUpdatedMs;
  }

  void published(long newestMs, List<TopPath> top) {
    topPaths = top;
    updatedMs = newestMs;
  }

  boolean isReleased() {
    return releasedAtMs >= updatedMs;
  }

  @Nullable Change nextChange() {
    return changes.poll();
  }

  void end() {
    isOver = true;
  }
}
