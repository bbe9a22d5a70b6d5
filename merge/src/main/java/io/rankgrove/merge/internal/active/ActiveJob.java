package io.rankgrove.merge.internal.active;

import io.rankgrove.merge.internal.active.PendingOffsets.Target;
import io.rankgrove.merge.internal.store.StoredJob;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.model.Layer;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Outcome;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.files.FileMerger;
import io.rankgrove.model.internal.history.HistoryTable;
import io.rankgrove.model.internal.history.HistoryWriter;
import io.rankgrove.model.internal.merge.JobMerger;
import io.rankgrove.model.internal.merge.JobProgress;
import io.rankgrove.model.internal.merge.RangeMerger;
import io.rankgrove.model.internal.saved.JobRestorer;
import io.rankgrove.model.time.TimeRanges;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A job that has had a record lately, with all that it keeps on the heap in one partition. */
final class ActiveJob {
  /** Its objects, apart from the dictionary, the ledgers and the sums. */
  private static final int OWN_BYTES = 4_000;

  final String name;
  final StoredJob stored;
  final SnapshotPins pins;
  final ResidentLayers layers;
  final ActiveHistory history;
  final JobMerger merger;
  final RangeMerger ranges;
  final JobRestorer restorer;
  final FileMerger files;

  long usedMs;

  private final PartitionState partition;
  private final MergeMemory memory;
  private final HistoryWriter windows;
  private @Nullable JobProgress progress;
  private long countedBytes;

  ActiveJob(String name, PartitionState partition) {
    this.name = name;
    this.partition = partition;
    Limits limits = partition.settings.limits();
    memory = partition.settings.memory();
    pins = new SnapshotPins(memory);
    layers = new ResidentLayers(this, partition, pins);
    stored = new StoredJob(partition.store, partition.blocks, name, layers::add);
    history = new ActiveHistory(this, partition, pins);
    windows = new HistoryWriter(history, stored::dictionary);
    merger = new JobMerger(stored, limits, ifHistoryIsKept(windows));
    ranges = new RangeMerger(stored, stored.ranges, limits);
    restorer = new JobRestorer(stored, stored.ranges, windows, merger, limits);
    files = new FileMerger(stored.files, stored, merger, ranges);
  }

  /** Throws {@link InvalidFragmentException} with nothing written. */
  Outcome merge(Fragment fragment, long offset, long arrivalMs) {
    requireRoom(fragment);
    if (fragment.cumulative()) {
      Outcome outcome = merger.merge(fragment, arrivalMs);
      history.writeIfChanged();
      return outcome;
    }
    Layer layer = fragment.stamp().sender().layer(Layer.DELTAS);
    layers.tryAdmit(layer);
    Outcome outcome = merger.merge(fragment, arrivalMs);
    if (outcome == Outcome.APPLIED) {
      layers.added(layer, offset, fragment.part() == 0);
      history.added(offset, fragment.part() == 0);
    }
    return outcome;
  }

  /** Adds the numbers of an applied delta again, to those targets that have lost them. */
  void replay(Fragment fragment, long offset, long arrivalMs, Set<Target> targets) {
    Layer layer = fragment.stamp().sender().layer(Layer.DELTAS);
    if (targets.contains(Target.TOTALS)) {
      layers.tryAdmit(layer);
      JobMerger.Follower paths = ifHistoryIsKept(windows.into(HistoryTable.PATHS));
      merger.replay(
          fragment,
          arrivalMs,
          (same, sameMs, metricId, metric, cells) -> {
            stored.addCells(layer, metricId, cells);
            paths.added(fragment, arrivalMs, metricId, metric, cells);
          });
      layers.added(layer, offset, fragment.part() == 0);
    }
    if (targets.contains(Target.HISTORY)) {
      merger.replay(
          fragment,
          arrivalMs,
          ifHistoryIsKept(windows.into(HistoryTable.SUMS, HistoryTable.LOADS)));
      history.added(offset, fragment.part() == 0);
    }
  }

  private JobMerger.Follower ifHistoryIsKept(JobMerger.Follower writer) {
    return partition.settings.keepsHistory() ? writer : windows.leavingAllOut();
  }

  /** Refuses a fragment whose new paths or thread would take memory that other jobs need. */
  void requireRoom(Fragment fragment) {
    loadDictionary(bytes -> require(() -> memory.allowsReload(bytes)));
    Shape shape = fragment.shape();
    boolean isNewSender = stored.ledger(fragment.stamp().sender()) == null;
    long atMost = merger.hasPlaced(shape) ? 0 : shape.heapBytes();
    if ((atMost > 0 || isNewSender) && !memory.allowsGrowth(countedBytes, atMost)) {
      long added = atMost == 0 ? 0 : atMost * stored.dictionary().countNew(shape) / shape.size();
      if (added > 0 || isNewSender) {
        require(() -> memory.allowsGrowth(countedBytes, added));
      }
    }
  }

  /** The same for time ranges. */
  void requireRoom(TimeRanges given) {
    if (stored.ranges.ledger(given.stamp().sender()) == null) {
      require(() -> memory.allowsGrowth(countedBytes, 0));
    }
  }

  /** The highest number possible if the dictionary is too large to be read in just for this. */
  int nodeCount() {
    try {
      loadDictionary(
          bytes -> {
            if (!memory.isSmallOutline(bytes)) {
              throw memory.refusal();
            }
          });
      return stored.dictionary().size();
    } catch (InvalidFragmentException tooLarge) {
      return Integer.MAX_VALUE;
    }
  }

  /** Makes the job one that the partition has, if it is not yet. */
  void create() {
    if (!stored.exists()) {
      stored.writeHeader();
      partition.names.add(name);
    }
  }

  /** Tells the job's readers of some trouble, after which it may take no more data. */
  void warn(String text, boolean setsAside) {
    stored.saveHeader(stored.header().warned(text, setsAside));
    create();
  }

  /** Does nothing if the job has changed since it had this stamp. */
  void markPublished(long stamp) {
    if (stored.header().stamp() == stamp) {
      stored.saveHeader(stored.header().published());
      written();
    }
  }

  private void loadDictionary(LongConsumer check) {
    if (!stored.nodes.isLoaded()) {
      stored.nodes.load(check);
      account();
    }
  }

  private void require(BooleanSupplier room) {
    if (!room.getAsBoolean()) {
      memory.reclaim();
      if (!room.getAsBoolean()) {
        throw memory.refusal();
      }
    }
  }

  boolean isSmall() {
    return memory.isSmallOutline(countedBytes);
  }

  void releaseDictionary() {
    stored.nodes.release();
    windows.releaseDictionary();
    account();
  }

  /** Ends whatever may have changed the job. */
  void touched() {
    progress = null;
    partition.listed.remove(name);
    written();
    account();
  }

  /** Has the header looked at before the next commit. */
  void written() {
    partition.touched.add(this);
  }

  JobProgress progress() {
    if (progress == null) {
      progress = stored.progress().withEdits(partition.edits.get(name));
    }
    return progress;
  }

  /** Writes what must be in every commit. */
  void flush(boolean replaying) {
    boolean behind = replaying || history.isPending() || layers.isPending();
    stored.saveHeader(stored.header().withBehind(behind));
    stored.flush();
  }

  /** Gives its memory back, with nothing written. */
  void discard() {
    layers.discard();
    history.discard();
    memory.addOutlines(-countedBytes);
    countedBytes = 0;
    partition.touched.remove(this);
  }

  private void account() {
    long bytes = OWN_BYTES + stored.heapBytes();
    if (bytes != countedBytes) {
      memory.addOutlines(bytes - countedBytes);
      countedBytes = bytes;
    }
  }
}
