package io.rankgrove.merge.internal.store;

import java.util.Optional;

/** The jobs of one partition, as their summing up needs them. Called on the task's thread. */
public interface SummarySource {
  /**
   * A job with every change so far.
   *
   * @param part without statistics; it may be read and closed on any thread
   * @param stamp tells this state of the job from later ones
   */
  record Snapshot(OpenJobPart part, long stamp) {}

  /**
   * How much a partition holds of a job: all zeros if it has no such job, and the highest number of
   * nodes if they are too many to count quickly.
   */
  record Size(int senders, int nodes, int metrics) {}

  /** Costs little, and gives nothing if the job cannot be read just now. */
  Optional<Snapshot> snapshot(String job);

  Size size(String job);

  /** Notes that the job's summary was sent on, unless the job has changed since the snapshot. */
  void markPublished(String job, long stamp);
}
