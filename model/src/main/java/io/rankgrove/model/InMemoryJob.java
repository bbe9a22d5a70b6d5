package io.rankgrove.model;

import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.assemble.FrameAssembler;
import io.rankgrove.model.internal.files.FileNotice;
import io.rankgrove.model.internal.heap.HeapJob;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.time.TimeRanges;

/**
 * Merges the fragments of one job on the heap, by the same rules as the pipeline. Not thread-safe.
 */
public final class InMemoryJob {
  private final HeapJob job;

  public InMemoryJob(String name, Limits limits) {
    this(HeapJob.timeless(name, limits));
  }

  @Internal
  public InMemoryJob(HeapJob job) {
    this.job = job;
  }

  /**
   * Merges a fragment, whichever job it names.
   *
   * @return {@link Outcome#APPLIED} or {@link Outcome#REPEATED}
   * @throws InvalidFragmentException if it is past a limit or contradicts earlier ones
   */
  public Outcome add(Fragment fragment) {
    return job.add(fragment, 0);
  }

  /** The same for time ranges. */
  public Outcome add(TimeRanges timeRanges) {
    return job.add(timeRanges, 0);
  }

  /** Removes what a source sent in cumulative records below this sequence, on every rank. */
  @Internal
  public void revise(String source, long sequence) {
    job.files().revise(source, sequence);
  }

  /** Takes the notice that follows the records of a file. */
  @Internal
  public void add(FileNotice.Version version) {
    job.files().add(version, rank -> true);
  }

  /** The job's state. No time passes in memory, so only a saved job or a spool can be stalled. */
  public JobStatus status() {
    return job.status();
  }

  /** Every row, with per-call statistics. */
  public GraphFrame frame() {
    return frame(Scope.ALL);
  }

  public GraphFrame frame(Scope scope) {
    return FrameAssembler.assemble(data(), scope, job.limits());
  }

  /** The merged data for Rankgrove's own views. */
  @Internal
  public JobData data() {
    return job;
  }
}
