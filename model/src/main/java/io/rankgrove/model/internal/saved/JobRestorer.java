package io.rankgrove.model.internal.saved;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Counters;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Layer;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Outcome;
import io.rankgrove.model.RejectReason;
import io.rankgrove.model.Sender;
import io.rankgrove.model.internal.history.HistoryWriter;
import io.rankgrove.model.internal.merge.JobMerger;
import io.rankgrove.model.internal.merge.JobStorage;
import io.rankgrove.model.internal.merge.RangeLedger;
import io.rankgrove.model.internal.merge.RangeStorage;
import io.rankgrove.model.internal.merge.SenderLedger;
import io.rankgrove.model.internal.tree.CellPlacement;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.model.time.TimeRanges;

/**
 * Puts the pieces of a saved job into one partition's storage, each once.
 *
 * <p>A saved job does not say which records its numbers came from, so a repeat of one could not be
 * told. It is therefore restored only into an empty job, which takes nothing else from then on.
 * Used by one thread at a time.
 */
public final class JobRestorer {
  /** The revision of this source is the id of the saved job, and with a rank its pieces so far. */
  private static final String MARK = "rankgrove.restored";

  private final JobStorage storage;
  private final RangeStorage ranges;
  private final HistoryWriter history;
  private final JobMerger merger;
  private final Limits limits;

  /** The id of the saved job that this is; 0 if it is none. */
  private long restoredId;

  public JobRestorer(
      JobStorage storage,
      RangeStorage ranges,
      HistoryWriter history,
      JobMerger merger,
      Limits limits) {
    this.storage = storage;
    this.ranges = ranges;
    this.history = history;
    this.merger = merger;
    this.limits = limits;
    restoredId = storage.revision(MARK);
  }

  /** Refuses an ordinary record if the job is a restored one. */
  public void requireNotRestored() {
    if (restoredId != 0) {
      throw RejectReason.BAD_FIELD.because(
          "the job was restored from a saved file and takes no more data; send to another job, or"
              + " delete this one first");
    }
  }

  /** Refuses a saved job if the job holds anything else. Writes nothing. */
  public void requireRoomFor(long savedId) {
    if (savedId <= 0) {
      throw RejectReason.BAD_FIELD.because("the id of a saved job must be positive");
    }
    if (restoredId == 0 ? storage.counts().counters().applied() > 0 : restoredId != savedId) {
      throw RejectReason.BAD_FIELD.because(
          "the job holds other data, to which a saved job cannot be added");
    }
  }

  /**
   * Restores a piece, unless it is a repeat. Neither changes the counters that were saved.
   *
   * @param savedId tells this saved job from every other
   * @param sequence counts the pieces of the piece's rank from 0
   * @throws InvalidFragmentException with nothing written
   */
  public Outcome restore(long savedId, long sequence, SavedPiece piece, long arrivalMs) {
    requireRoomFor(savedId);
    String progress = MARK + "/" + piece.rank();
    long expected = storage.revision(progress);
    if (sequence < expected) {
      return Outcome.REPEATED;
    }
    if (sequence > expected) {
      throw RejectReason.BAD_FIELD.because("an earlier piece of the saved job is missing");
    }
    Counters counters = storage.counts().counters();
    apply(piece, sequence);
    if (piece instanceof SavedPiece.Header header) {
      counters = counters.plus(header.counters());
      storage.saveCounts(storage.counts().startedBy(header.startedMs()));
    }
    storage.saveCounts(storage.counts().with(counters, arrivalMs));
    storage.saveRevision(progress, sequence + 1);
    if (restoredId == 0) {
      restoredId = savedId;
      storage.saveRevision(MARK, savedId);
    }
    return Outcome.APPLIED;
  }

  private void apply(SavedPiece piece, long sequence) {
    if (piece instanceof SavedPiece.Totals totals) {
      Layer layer = totals.fragment().stamp().sender().layer(totals.layer());
      merger.load(totals.fragment(), (cells, metric) -> storage.addCells(layer, metric, cells));
    } else if (piece instanceof SavedPiece.Extent extent) {
      history.extend(extent.extent());
    } else if (piece instanceof SavedPiece.WindowSums sums) {
      merger.load(
          sums.fragment(), history.sumsOf(sums.startMs(), sums.fragment().thread(), sums.layer()));
    } else if (piece instanceof SavedPiece.WindowLoads window) {
      Cells loads = window.loads();
      limits.check(Limit.RANKS, loads.nodes()[loads.size() - 1] + 1L, "the rank count");
      history
          .loadsOf(window.startMs(), window.thread())
          .accept(loads, merger.metricId(window.metric()));
    } else if (piece instanceof SavedPiece.RankWindows windows) {
      restorePaths(windows);
    } else if (piece instanceof SavedPiece.Ranges some) {
      restoreRanges(some, sequence);
    } else if (piece instanceof SavedPiece.SenderState state) {
      restoreSender(state);
    }
  }

  private void restorePaths(SavedPiece.RankWindows piece) {
    CellPlacement placement = merger.loadNodes(piece.nodes(), piece.metric());
    int metricId = merger.metricId(piece.metric());
    history.extend(piece.extent());
    for (SavedPiece.RankWindow window : piece.windows()) {
      Cells given = window.cells();
      // Windows that have every node then share one array of ids.
      boolean hasAll = given.size() == piece.nodes().shape().size();
      Cells cells =
          (hasAll ? placement : placement.select(given.nodes())).place(given.fields(), Combine.SUM);
      history.restorePaths(piece.nodes().stamp().sender(), window.startMs(), metricId, cells);
    }
  }

  private void restoreRanges(SavedPiece.Ranges piece, long sequence) {
    TimeRanges given = piece.ranges();
    given.checkAgainst(limits);
    Sender sender = given.stamp().sender();
    RangeLedger ledger = new RangeLedger(new SenderLedger(sender));
    ledger.sequences.sentDeltas = true;
    ledger.windows.put(Layer.DELTAS, given.window());
    ledger.resolutionNs = piece.resolutionNs();
    ledger.archivedUntilNs = piece.coarseUntilNs();
    ranges.saveLedger(ledger);
    if (!given.tracks().isEmpty()) {
      ranges.saveBlock(new RangeStorage.BlockKey(sender, Layer.DELTAS, sequence), given.tracks());
    }
  }

  private void restoreSender(SavedPiece.SenderState state) {
    Fragment fragment = state.fragment();
    if (merger.merge(fragment, state.heardMs()) != Outcome.APPLIED) {
      return;
    }
    SenderLedger ledger = requireNonNull(storage.ledger(fragment.stamp().sender()));
    ledger.openSinceNs = ledger.endNs - state.stayedNs();
    // None supersedes another, and the rank's time of arrival is not that of an open path.
    ledger.firstHeard = 0;
    ledger.lastHeard = fragment.openNode() == Fragment.NOTHING_OPEN ? 1 : 0;
    // Lives are the sources that share a metric.
    ledger.deltaMetrics.set(0, state.life());
    storage.saveLedger(ledger);
  }
}
