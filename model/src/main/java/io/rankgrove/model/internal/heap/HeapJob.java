package io.rankgrove.model.internal.heap;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Outcome;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.files.FileMerger;
import io.rankgrove.model.internal.history.HistoryQuery;
import io.rankgrove.model.internal.history.HistoryWriter;
import io.rankgrove.model.internal.merge.JobMerger;
import io.rankgrove.model.internal.merge.JobProgress;
import io.rankgrove.model.internal.merge.RangeMerger;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobSnapshot;
import io.rankgrove.model.internal.read.RangeSnapshot;
import io.rankgrove.model.internal.saved.JobRestorer;
import io.rankgrove.model.time.TimeRanges;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/** A job that is merged and read on the heap. Not thread-safe. */
public final class HeapJob implements JobData {
  private final String name;
  private final Limits limits;
  private final HeapStorage storage = new HeapStorage();
  private final HeapRanges ranges = new HeapRanges();
  private final HeapHistory history =
      new HeapHistory(storage.metrics(), Runtime.getRuntime().maxMemory() / 3);
  private final JobMerger merger;
  private final RangeMerger rangeMerger;
  private final FileMerger files;
  private final JobRestorer restorer;
  private final boolean live;
  private final InstantSource clock;
  private final Duration stallAfter;
  private final Set<String> warnings = new LinkedHashSet<>();

  private HeapJob(
      String name, Limits limits, boolean live, InstantSource clock, Duration stallAfter) {
    this.name = name;
    this.limits = limits;
    this.live = live;
    this.clock = clock;
    this.stallAfter = stallAfter;
    HistoryWriter windows = new HistoryWriter(history, storage::dictionary);
    merger = new JobMerger(storage, limits, live ? windows : JobMerger.Follower.NONE);
    rangeMerger = new RangeMerger(storage, ranges, limits);
    files = new FileMerger(storage.files(), storage, merger, rangeMerger);
    restorer = new JobRestorer(storage, ranges, windows, merger, limits);
  }

  /** One in which no time passes, so that it has no history and is never stalled. */
  public static HeapJob timeless(String name, Limits limits) {
    return new HeapJob(name, limits, false, () -> Instant.EPOCH, Duration.ofMillis(1));
  }

  /** One that answers as a server would at a moment, with its state, age and history. */
  public static HeapJob asServedAt(String name, Limits limits, long nowMs, Duration stallAfter) {
    return asServedBy(name, limits, () -> Instant.ofEpochMilli(nowMs), stallAfter);
  }

  /** The same at whichever moment it is asked. */
  public static HeapJob asServedBy(
      String name, Limits limits, InstantSource clock, Duration stallAfter) {
    return new HeapJob(name, limits, true, clock, stallAfter);
  }

  /** Throws {@link InvalidFragmentException} after counting the fragment as rejected. */
  public Outcome add(Fragment fragment, long arrivalMs) {
    return counted(() -> merger.merge(fragment, arrivalMs), arrivalMs);
  }

  public Outcome add(TimeRanges timeRanges, long arrivalMs) {
    return counted(() -> rangeMerger.merge(timeRanges, arrivalMs), arrivalMs);
  }

  public FileMerger files() {
    return files;
  }

  public JobRestorer restorer() {
    return restorer;
  }

  /** Adds a sentence to those that readers of the job's numbers are shown. */
  public void warn(String warning) {
    warnings.add(warning);
  }

  public JobStatus status() {
    JobProgress progress = storage.progress();
    Map<String, String> metadata = new TreeMap<>(progress.metadata());
    warnings.forEach(warning -> metadata.merge(Fragment.WARNING, warning, (a, b) -> a + "; " + b));
    return progress
        .withMetadata(Collections.unmodifiableMap(metadata))
        .status(name, clock.millis(), stallAfter);
  }

  public Limits limits() {
    return limits;
  }

  @Override
  public JobSnapshot open(Scope scope) {
    return new JobSnapshot(status(), live, List.of(storage.part(scope, history.extent())));
  }

  @Override
  public RangeSnapshot ranges(Scope scope) {
    return new RangeSnapshot(
        status(), live, List.of(ranges.part(storage.progress(), scope, storage.counted())));
  }

  @Override
  public JobSnapshot history(HistoryQuery query) {
    return live
        ? new JobSnapshot(status(), true, List.of(history.part(storage.part(Scope.ALL), query)))
        : JobData.super.history(query);
  }

  private Outcome counted(Supplier<Outcome> merge, long arrivalMs) {
    try {
      return merge.get();
    } catch (InvalidFragmentException e) {
      merger.countRejected(arrivalMs);
      throw e;
    }
  }
}
