package io.rankgrove.model.internal.saved;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobState;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Layer;
import io.rankgrove.model.Sender;
import io.rankgrove.model.SequenceStamp;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.history.HistoryExtent;
import io.rankgrove.model.internal.history.HistoryQuery;
import io.rankgrove.model.internal.history.HistoryTable;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.merge.CaptureWindow;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobPart;
import io.rankgrove.model.internal.read.JobSnapshot;
import io.rankgrove.model.internal.read.RangePart;
import io.rankgrove.model.internal.read.RangeSnapshot;
import io.rankgrove.model.internal.read.RankCells;
import io.rankgrove.model.internal.split.FragmentSplitter;
import io.rankgrove.model.internal.split.RangesSplitter;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.model.time.Track;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Takes a job apart into pieces, with one rank or one window in memory at a time. */
public final class JobSaver {
  /** The source of every fragment that holds numbers. */
  private static final String SOURCE = "saved";

  /** A rank's number and its five of a window. */
  private static final int LOAD_BYTES = 45;

  private final String job;
  private final PieceSizes sizes;
  private final Consumer<SavedPiece> pieces;

  /** The encoded size of a piece's fragment or ranges: what to aim for, and the most. */
  public record PieceSizes(int targetBytes, int maxBytes) {}

  private JobSaver(String job, PieceSizes sizes, Consumer<SavedPiece> pieces) {
    this.job = job;
    this.sizes = sizes;
    this.pieces = pieces;
  }

  /**
   * Reads the totals, the history and the ranges one after another. The senders come last, so that
   * a job that is half restored does not look complete.
   */
  public static void save(JobData data, PieceSizes sizes, Consumer<SavedPiece> pieces) {
    JobSaver saver;
    SavedSenders senders;
    try (JobSnapshot totals = data.open(Scope.ALL)) {
      JobStatus status = totals.status();
      saver = new JobSaver(status.job(), sizes, pieces);
      senders = new SavedSenders(status);
      pieces.accept(
          new SavedPiece.Header(
              status.job(),
              status.updatedMs() + status.ageMs(),
              status.startedMs(),
              status.updatedMs(),
              status.state() == JobState.STALLED,
              status.counters()));
      for (JobPart part : totals.parts()) {
        Subtrees subtrees = new Subtrees(part.dictionary());
        part.marks().open().forEach(open -> senders.addOpen(open, subtrees));
        part.forEachRank(rank -> saver.saveRank(rank, subtrees));
      }
    }
    saver.saveHistory(data, HistoryTable.SUMS, (part, extent) -> saver.saveSums(part));
    saver.saveHistory(
        data, HistoryTable.LOADS, (part, extent) -> part.forEachRank(saver::saveLoads));
    saver.saveHistory(data, HistoryTable.PATHS, saver::savePaths);
    try (RangeSnapshot ranges = data.ranges(Scope.ALL)) {
      ranges.parts().forEach(saver::saveRanges);
    }
    senders.forEach(pieces);
  }

  private void saveRank(RankCells rank, Subtrees subtrees) {
    forEachLayer(
        rank, rank.rank(), subtrees, (layer, part) -> new SavedPiece.Totals(layer.number(), part));
    if (!rank.edges().isEmpty()) {
      split(start(rank.rank()).shape(subtrees.callGraph(rank.edges())))
          .forEach(part -> pieces.accept(new SavedPiece.Totals(Layer.DELTAS, part)));
    }
  }

  /** Each table comes after its own extent, since a running job's grows between the readings. */
  private void saveHistory(
      JobData data, HistoryTable table, BiConsumer<JobPart, HistoryExtent> saveWindows) {
    try (JobSnapshot history = data.history(new HistoryQuery(table, Interval.ALWAYS))) {
      HistoryExtent extent = history.historyExtent();
      pieces.accept(new SavedPiece.Extent(extent));
      history.parts().forEach(part -> saveWindows.accept(part, extent));
    }
  }

  private void saveSums(JobPart part) {
    Subtrees subtrees = new Subtrees(part.dictionary());
    part.forEachRank(
        window ->
            forEachLayer(
                window,
                0,
                subtrees,
                (layer, sums) ->
                    new SavedPiece.WindowSums(
                        layer.rank() * Interval.TICK_MS, layer.number(), sums)));
  }

  private void saveLoads(RankCells window) {
    int ranksPerPiece = Math.max(1, sizes.targetBytes / LOAD_BYTES);
    for (RankCells.Entry entry : window.entries()) {
      Cells loads = entry.cells();
      for (int from = 0; from < loads.size(); from += ranksPerPiece) {
        pieces.accept(
            new SavedPiece.WindowLoads(
                window.rank() * Interval.TICK_MS,
                entry.layer().thread(),
                entry.metric(),
                loads.slice(from, Math.min(loads.size(), from + ranksPerPiece))));
      }
    }
  }

  private void savePaths(JobPart part, HistoryExtent extent) {
    RankWindowsSaver saver =
        new RankWindowsSaver(extent, new Subtrees(part.dictionary()), sizes, pieces);
    part.forEachRank(
        rank -> {
          Map<List<Object>, List<RankCells.Entry>> series = new LinkedHashMap<>();
          for (RankCells.Entry window : rank.entries()) {
            series
                .computeIfAbsent(
                    List.of(window.layer().thread(), window.metric()), key -> new ArrayList<>())
                .add(window);
          }
          for (List<RankCells.Entry> windows : series.values()) {
            saver.save(start(rank.rank()).thread(windows.get(0).layer().thread()), windows);
          }
        });
  }

  /** No reader tells a rank's senders of ranges apart, so the first of each thread stands in. */
  private void saveRanges(RangePart part) {
    Map<Layer, CaptureWindow> byThread = new HashMap<>();
    for (CaptureWindow capture : part.captures()) {
      byThread.putIfAbsent(capture.sender().layer(Layer.DELTAS), capture);
      saveRanges(capture, List.of());
    }
    part.forEachBlock(
        block -> {
          Layer thread = new Layer(block.rank(), block.thread(), Layer.DELTAS);
          RangesSplitter.split(block.tracks(), sizes.targetBytes)
              .forEach(tracks -> saveRanges(requireNonNull(byThread.get(thread)), tracks));
        });
  }

  private void saveRanges(CaptureWindow capture, List<Track> tracks) {
    Sender sender = capture.sender();
    if (sender.isFile()) {
      // A file's source would count only with a notice, which a saved job does not have.
      String content = sender.source().substring(Sender.FILE_PREFIX.length());
      sender = new Sender(SOURCE + ":" + content, sender.rank(), sender.thread());
    }
    SequenceStamp stamp = new SequenceStamp(sender, 0, 0, 1, false);
    pieces.accept(
        new SavedPiece.Ranges(
            capture.resolutionNs(),
            capture.coarseUntilNs(),
            new TimeRanges(job, stamp, capture.window(), tracks)));
  }

  private void forEachLayer(
      RankCells stored,
      int rank,
      Subtrees subtrees,
      BiFunction<Layer, Fragment, SavedPiece> piece) {
    for (List<RankCells.Entry> entries : byFragment(stored.entries())) {
      Layer layer = entries.get(0).layer();
      split(subtrees.fill(start(rank).thread(layer.thread()), entries))
          .forEach(part -> pieces.accept(piece.apply(layer, part)));
    }
  }

  /** A fragment holds one layer, and a name once. A window may have a name in several units. */
  private static Collection<List<RankCells.Entry>> byFragment(List<RankCells.Entry> entries) {
    Map<List<Object>, Integer> namesakes = new HashMap<>();
    Map<List<Object>, List<RankCells.Entry>> fragments = new LinkedHashMap<>();
    for (RankCells.Entry entry : entries) {
      int turn = namesakes.merge(List.of(entry.layer(), entry.metric().name()), 1, Integer::sum);
      fragments.computeIfAbsent(List.of(entry.layer(), turn), key -> new ArrayList<>()).add(entry);
    }
    return fragments.values();
  }

  private Fragment.Builder start(int rank) {
    return Fragment.builder(job, SOURCE, 0).rank(rank);
  }

  private List<Fragment> split(Fragment.Builder whole) {
    return FragmentSplitter.split(whole.build(), sizes.targetBytes, sizes.maxBytes);
  }
}
