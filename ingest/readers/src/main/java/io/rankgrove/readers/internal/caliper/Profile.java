package io.rankgrove.readers.internal.caliper;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.assemble.MetricScan;
import io.rankgrove.model.internal.tree.ToolStatistics;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.FileRanks;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.RunMetadata;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;

/** Adds up one file's records by call path, rank and thread. */
final class Profile implements SnapshotHandler {
  private static final int NO_RANK = -1;

  private final ReadOptions options;
  private final RegionTree frames;
  private final CaliperMetrics metrics;
  private final SortedMap<Integer, Rank> ranks = new TreeMap<>();
  private final OutsideRegions outside = new OutsideRegions();
  private boolean hasThreads;

  /** Whether the records are as a process took them. Any query over ranks drops the events. */
  private boolean hasEvents;

  private static final class Rank {
    final SortedMap<Integer, ThreadRows> threads = new TreeMap<>();

    /** POSIX threads are known by address, so they are numbered as they appear. */
    final Map<String, Integer> posixThreads = new HashMap<>();
  }

  Profile(boolean nativeNames, ReadOptions options) {
    this.options = options;
    frames = new RegionTree(options.limits());
    metrics = new CaliperMetrics(nativeNames, options.limits());
  }

  @Override
  public boolean wantsRecords() {
    return true;
  }

  @Override
  public void declare(Attribute attribute) {
    hasEvents |= attribute.name().startsWith("event.");
    metrics.declare(attribute);
  }

  @Override
  public int child(int parent, String label) {
    return frames.child(parent, label);
  }

  @Override
  public void add(Snapshot record) {
    // Spot's other channels measure the same time again, by blocks of iterations.
    String channel = record.text("spot.channel");
    if (!channel.isEmpty() && !channel.equals("regionprofile")) {
      return;
    }
    int position = frames.place(record);
    outside.add(record, position == Shape.ROOT);
    if (position == Shape.ROOT) {
      return;
    }
    // The record that closes a step of a time series repeats the step's iterations.
    if (record.numbers.containsKey("timeseries.duration")) {
      record.numbers.remove("loop.iterations");
    }
    ThreadRows rows = rowsOf(record);
    int row = rows.row(position);
    record.numbers.forEach(
        (attribute, value) -> {
          AttributeMetric metric = Double.isNaN(value) ? null : metrics.use(attribute);
          if (metric != null) {
            long values = (metric.index + 1L) * rows.size();
            options.limits().check(Limit.FRAME_VALUES, values, "the count of values");
            rows.add(row, metric, value, metric.weight(record, value));
          }
        });
  }

  /**
   * Sends what was added.
   *
   * @param namedRank the rank of records that have none, from the file's name
   */
  void send(Map<String, String> globals, OptionalInt namedRank, FragmentMaker out) {
    if (metrics.all().isEmpty()) {
      throw new BadInputException(
          "no record has both a region and a number; record a profile, as with CALI_CONFIG=spot");
    }
    int worldSize = RunMetadata.count(globals, Attribute.WORLD_SIZE).orElse(0);
    OptionalInt ownRank = ownRank(globals, namedRank);
    boolean reduced = ownRank.isEmpty() && ranks.lastKey() == NO_RANK;
    if (ranks.size() > 1 && ranks.firstKey() == NO_RANK) {
      adoptRecordsWithoutRank(out);
    }
    FileRanks.checkGiven(options.rank(), ranks.size());
    RunMetadata.send(globals, out);
    outside.report(out);
    metrics.describe(reduced, out);
    out.metadata(Fragment.INDEX, (reduced ? "node" : "node,rank") + (hasThreads ? ",thread" : ""));
    boolean ofOneProcess = hasEvents || "false".equals(globals.get("opts:use.mpi"));
    if (reduced && !ofOneProcess) {
      int count = worldSize > 0 ? worldSize : RunMetadata.count(globals, "jobsize").orElse(0);
      out.metadata(ToolStatistics.REDUCED_RANKS, String.valueOf(count));
      out.metadata(MetricScan.COLLAPSED_RANKS, String.valueOf(count));
    } else if (!reduced && worldSize > ownRank.orElse(ranks.lastKey())) {
      out.partOf(worldSize);
    }
    ThreadFragments trees = new ThreadFragments(frames, metrics);
    while (!ranks.isEmpty()) {
      int listed = ranks.firstKey();
      int rank = ownRank.orElse(Math.max(0, listed));
      requireNonNull(ranks.remove(listed))
          .threads
          .forEach((thread, rows) -> trees.send(rank, thread, rows, out));
    }
  }

  /** The rank of the whole file, where its records do not give it or the user overrides them. */
  private OptionalInt ownRank(Map<String, String> globals, OptionalInt namedRank) {
    if (options.rank().isPresent() || ranks.lastKey() != NO_RANK) {
      return options.rank();
    }
    return CaliperRuns.rankOfFile(globals, namedRank);
  }

  /** Records from before MPI_Init are of the file's one rank. Among several they have no place. */
  private void adoptRecordsWithoutRank(FragmentMaker out) {
    Rank early = requireNonNull(ranks.remove(NO_RANK));
    if (ranks.size() > 1) {
      out.warn("records without a rank, as from before MPI_Init, are left out");
      return;
    }
    Map<Integer, ThreadRows> threads = requireNonNull(ranks.get(ranks.firstKey())).threads;
    early.threads.forEach(
        (id, rows) ->
            threads.computeIfAbsent(id, k -> new ThreadRows()).absorb(rows, metrics.all()));
  }

  private ThreadRows rowsOf(Snapshot record) {
    Rank rank =
        ranks.computeIfAbsent(record.place(Attribute.RANK).orElse(NO_RANK), unused -> new Rank());
    OptionalInt thread = record.place(Attribute.OPENMP_THREAD);
    String address = record.text(Attribute.POSIX_THREAD);
    if (thread.isEmpty() && !address.isEmpty()) {
      Map<String, Integer> known = rank.posixThreads;
      thread = OptionalInt.of(known.computeIfAbsent(address, unused -> known.size()));
    }
    hasThreads |= thread.isPresent();
    return rank.threads.computeIfAbsent(thread.orElse(0), unused -> new ThreadRows());
  }
}
