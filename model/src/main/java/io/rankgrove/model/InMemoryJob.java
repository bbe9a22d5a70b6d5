package io.rankgrove.model;

import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.assemble.FrameAssembler;
import io.rankgrove.model.internal.files.FileMerger;
import io.rankgrove.model.internal.files.FileNotice;
import io.rankgrove.model.internal.heap.HeapRanges;
import io.rankgrove.model.internal.heap.HeapStorage;
import io.rankgrove.model.internal.merge.JobMerger;
import io.rankgrove.model.internal.merge.RangeMerger;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobSnapshot;
import io.rankgrove.model.internal.read.RangeSnapshot;
import io.rankgrove.model.time.TimeRanges;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/**
 * Merges the fragments of one job on the heap, by the same rules as the pipeline. Not thread-safe.
 */
public final class InMemoryJob {
  private final String name;
  private final Limits limits;
  private final HeapStorage storage = new HeapStorage();
  private final HeapRanges ranges = new HeapRanges();

  private final JobMerger merger;
  private final FileMerger fileMerger;
  private final RangeMerger rangeMerger;

  public InMemoryJob(String name, Limits limits) {
    this.name = name;
    this.limits = limits;
    merger = new JobMerger(storage, limits);
    rangeMerger = new RangeMerger(storage, ranges, limits);
    fileMerger = new FileMerger(storage.files(), storage, merger, rangeMerger);
  }

  /**
   * Merges a fragment, whichever job it names.
   *
   * @return {@link Outcome#APPLIED} or {@link Outcome#REPEATED}
   * @throws InvalidFragmentException if it is past a limit or contradicts earlier ones
   */
  public Outcome add(Fragment fragment) {
    return counted(() -> merger.merge(fragment, 0));
  }

  /** The same for time ranges. */
  public Outcome add(TimeRanges timeRanges) {
    return counted(() -> rangeMerger.merge(timeRanges, 0));
  }

  /** Removes what a source sent in cumulative records below this sequence, on every rank. */
  @Internal
  public void revise(String source, long sequence) {
    fileMerger.revise(source, sequence);
  }

  /** Takes the notice that follows the records of a file. */
  @Internal
  public void add(FileNotice.Version version) {
    fileMerger.add(version, rank -> true);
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
    return new JobData() {
      @Override
      public JobSnapshot open(Scope scope) {
        return new JobSnapshot(status(), false, List.of(storage.part(scope)));
      }

      @Override
      public RangeSnapshot ranges(Scope scope) {
        return new RangeSnapshot(
            status(), false, List.of(ranges.part(storage.progress(), scope, storage.counted())));
      }
    };
  }

  private Outcome counted(Supplier<Outcome> merge) {
    try {
      return merge.get();
    } catch (InvalidFragmentException e) {
      merger.countRejected(0);
      throw e;
    }
  }
}
