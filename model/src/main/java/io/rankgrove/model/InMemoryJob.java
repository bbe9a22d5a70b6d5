package io.rankgrove.model;

import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.FrameAssembler;
import io.rankgrove.model.internal.HeapStorage;
import io.rankgrove.model.internal.JobData;
import io.rankgrove.model.internal.JobMerger;
import io.rankgrove.model.internal.JobSnapshot;
import java.time.Duration;
import java.util.List;

/**
 * Merges the fragments of one job on the heap, by the same rules as the pipeline. Not thread-safe.
 */
public final class InMemoryJob {
  private final String name;
  private final Limits limits;
  private final HeapStorage storage = new HeapStorage();
  private final JobMerger merger;

  public InMemoryJob(String name, Limits limits) {
    this.name = name;
    this.limits = limits;
    merger = new JobMerger(storage, limits);
  }

  /**
   * Merges a fragment, whichever job it names.
   *
   * @return {@link Outcome#APPLIED} or {@link Outcome#REPEATED}
   * @throws InvalidFragmentException if it is past a limit or contradicts earlier ones
   */
  public Outcome add(Fragment fragment) {
    try {
      return merger.merge(fragment, 0);
    } catch (InvalidFragmentException e) {
      merger.countRejected(0);
      throw e;
    }
  }

  /** Removes what a source sent in cumulative fragments below this sequence, on every rank. */
  public void revise(String source, long sequence) {
    merger.revise(source, sequence);
  }

  /** The job's state. No time passes in memory, so it is never stalled. */
  public JobStatus status() {
    return storage.progress().status(name, 0, Duration.ofMillis(1));
  }

  /** Every row, with per-call statistics. */
  public GraphFrame frame() {
    return frame(Scope.ALL);
  }

  public GraphFrame frame(Scope scope) {
    return FrameAssembler.assemble(data(), scope, limits);
  }

  /** The merged data for Rankgrove's own views. */
  @Internal
  public JobData data() {
    return scope -> new JobSnapshot(status(), false, List.of(storage.part(scope)));
  }
}
