package io.rankgrove.merge.internal.active;

import io.rankgrove.merge.internal.store.HeapColumn;
import io.rankgrove.merge.internal.store.JobSource;
import io.rankgrove.merge.internal.store.OpenJobPart;
import io.rankgrove.merge.internal.store.RangeScan;
import io.rankgrove.merge.internal.store.RankScan;
import io.rankgrove.merge.internal.store.StoreKeys.Kind;
import io.rankgrove.merge.internal.store.StoreView.Cursor;
import io.rankgrove.merge.internal.store.StoredJob;
import io.rankgrove.model.Layer;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.files.CountedSources;
import io.rankgrove.model.internal.history.HistoryExtent;
import io.rankgrove.model.internal.history.HistoryQuery;
import io.rankgrove.model.internal.history.HistoryTable;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.merge.JobProgress;
import io.rankgrove.model.internal.merge.RangeLedger;
import io.rankgrove.model.internal.merge.SenderLedger;
import io.rankgrove.model.internal.read.PartMarks;
import io.rankgrove.model.internal.read.RangePart;
import io.rankgrove.model.internal.tree.CallTree;
import java.lang.ref.SoftReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Reads the jobs of one partition, each as it is between two records, from the heap and the store.
 * Thread-safe.
 */
final class JobReader implements JobSource {
  private final PartitionState partition;
  private final ActiveJobs jobs;
  private final PartitionLock lock;

  JobReader(PartitionState partition, ActiveJobs jobs, PartitionLock lock) {
    this.partition = partition;
    this.jobs = jobs;
    this.lock = lock;
  }

  @Override
  public Optional<JobProgress> progress(String job) {
    return read(job, (stored, active) -> progress(stored, active));
  }

  @Override
  public Map<String, JobProgress> jobs(String prefix) {
    List<String> names = lock.read(() -> namesFrom(prefix));
    Map<String, JobProgress> all = new HashMap<>(2 * names.size());
    names.forEach(job -> listed(job).ifPresent(progress -> all.put(job, progress)));
    return all;
  }

  /** The whole list is asked for most, and holds the task up only for a copy. */
  private List<String> namesFrom(String prefix) {
    return prefix.isEmpty()
        ? new ArrayList<>(partition.names)
        : Stream.concat(
                partition.names.tailSet(prefix).stream().takeWhile(name -> name.startsWith(prefix)),
                partition.edits.holdersOfPrefix(prefix).filter(partition.names::contains))
            .toList();
  }

  @Override
  public Map<String, String> newNames() {
    return lock.read(partition.edits::newNames);
  }

  private Optional<JobProgress> listed(String job) {
    return Optional.ofNullable(partition.listed.get(job))
        .map(SoftReference::get)
        .or(
            () ->
                read(
                    job,
                    (stored, active) -> {
                      JobProgress condensed = progress(stored, active).condensed();
                      partition.listed.put(job, new SoftReference<>(condensed));
                      return condensed;
                    }));
  }

  @Override
  public Optional<OpenJobPart> open(String job, Scope scope) {
    return read(job, (stored, active) -> totals(stored, active, scope)).map(PartSnapshot::loaded);
  }

  @Override
  public Optional<OpenJobPart> history(String job, HistoryQuery query) {
    return read(job, (stored, active) -> windows(stored, active, query)).map(PartSnapshot::loaded);
  }

  @Override
  public Optional<RangePart> ranges(String job, Scope scope) {
    return read(
        job,
        (stored, active) -> {
          CountedSources counted = stored.files.counted();
          List<RangeLedger> ledgers = stored.ranges.ledgers.all();
          return new RangeScan(
              stored.keys,
              progress(stored, active),
              counted.captures(ledgers),
              counted.hiddenRangeLayers(ledgers),
              scanRanks(stored, Kind.RANGES, scope));
        });
  }

  /** The caller holds the lock. */
  PartSnapshot totals(StoredJob stored, @Nullable ActiveJob active, Scope scope) {
    List<SenderLedger> ledgers = stored.ledgers.all();
    Set<Layer> skipped = stored.files.counted().hiddenLayers(ledgers);
    Deque<HeapColumn> onHeap = new ArrayDeque<>();
    Set<Layer> resident = new HashSet<>();
    if (active != null) {
      active.layers.snapshot(scope.rank(), resident, onHeap);
    }
    skipped.addAll(resident);
    boolean isAllResident = !resident.isEmpty() && areResident(ledgers, scope, resident);
    return part(
        stored,
        active,
        new RankScan(
            stored.keys,
            List.copyOf(stored.metrics()),
            skipped::contains,
            onHeap,
            scope.statistics(),
            isAllResident ? Cursor.EMPTY : scanRanks(stored, Kind.VALUES, scope),
            isAllResident || !scope.statistics()
                ? Cursor.EMPTY
                : scanRanks(stored, Kind.STATISTICS, scope),
            scanRanks(stored, Kind.EDGES, scope)));
  }

  private PartSnapshot windows(StoredJob stored, @Nullable ActiveJob active, HistoryQuery query) {
    Deque<HeapColumn> gains = new ArrayDeque<>();
    if (active != null) {
      active.history.snapshot(query, gains);
    }
    HistoryExtent extent = extent(stored, active);
    Cursor scan = scan(stored, query);
    RankScan windows =
        query.table() == HistoryTable.PATHS
            ? RankScan.ofPaths(stored.keys, stored.metrics(), gains, scan)
            : RankScan.ofHistory(stored.keys, stored.metrics(), gains, scan);
    // Loads are read every few seconds for every running job, and name no node.
    return query.table() == HistoryTable.LOADS
        ? new PartSnapshot(
            progress(stored, active),
            new PartMarks(List.of(), extent),
            CallTree.dictionary(),
            Cursor.EMPTY,
            windows,
            pins(active),
            partition.settings.memory())
        : part(stored, active, windows);
  }

  private Cursor scan(StoredJob stored, HistoryQuery query) {
    Interval starts = query.starts();
    if (query.table() == HistoryTable.PATHS) {
      return lock.share(stored.paths.scan(stored.paths.windows(starts), query.rank()));
    }
    Kind kind = ActiveHistory.kindOf(query.table());
    return starts.endMs() <= starts.startMs()
        ? Cursor.EMPTY
        : lock.share(
            partition.store.scan(
                stored.keys.numbered(kind, Interval.numberFrom(starts.startMs())),
                stored.keys.numbered(kind, Interval.numberFrom(starts.endMs()))));
  }

  private HistoryExtent extent(StoredJob stored, @Nullable ActiveJob active) {
    return active == null
        ? ActiveHistory.readExtent(partition.store, stored.keys)
        : active.history.extent();
  }

  private SnapshotPins pins(@Nullable ActiveJob active) {
    return active == null ? new SnapshotPins(partition.settings.memory()) : active.pins;
  }

  private PartSnapshot part(StoredJob stored, @Nullable ActiveJob active, RankScan ranks) {
    boolean isLoaded = stored.nodes.isLoaded();
    return new PartSnapshot(
        progress(stored, active),
        PartMarks.of(stored.ledgers.all(), extent(stored, active)),
        isLoaded ? stored.dictionary().snapshot() : null,
        isLoaded ? Cursor.EMPTY : scan(stored.keys.all(Kind.NODES)),
        ranks,
        pins(active),
        partition.settings.memory());
  }

  private static boolean areResident(List<SenderLedger> ledgers, Scope scope, Set<Layer> resident) {
    for (SenderLedger ledger : ledgers) {
      boolean wanted = scope.rank().isEmpty() || scope.rank().getAsInt() == ledger.sender.rank();
      if (wanted
          && (ledger.cumulative != null
              || (ledger.sentDeltas && !resident.contains(ledger.sender.layer(Layer.DELTAS))))) {
        return false;
      }
    }
    return true;
  }

  private JobProgress progress(StoredJob stored, @Nullable ActiveJob active) {
    return active == null
        ? stored.progress().withEdits(partition.edits.get(stored.name))
        : active.progress();
  }

  private interface Reading<T> {
    T of(StoredJob stored, @Nullable ActiveJob active);
  }

  private <T> Optional<T> read(String job, Reading<T> reading) {
    return lock.read(
        () -> {
          // A small job is in few of the partitions, and the others need not ask their stores.
          if (!partition.names.contains(job)) {
            return Optional.empty();
          }
          ActiveJob active = jobs.find(job);
          StoredJob stored =
              active != null
                  ? active.stored
                  : new StoredJob(partition.store, partition.blocks, job, StoredJob.DeltaSums.NONE);
          return Optional.of(reading.of(stored, active));
        });
  }

  private Cursor scanRanks(StoredJob stored, Kind kind, Scope scope) {
    OptionalInt rank = scope.rank();
    return scan(
        rank.isPresent() ? stored.keys.numbered(kind, rank.getAsInt()) : stored.keys.all(kind));
  }

  private Cursor scan(Bytes prefix) {
    return lock.share(partition.store.scan(prefix));
  }
}
