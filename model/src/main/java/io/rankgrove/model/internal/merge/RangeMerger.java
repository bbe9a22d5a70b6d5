package io.rankgrove.model.internal.merge;

import io.rankgrove.model.Layer;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Outcome;
import io.rankgrove.model.Sender;
import io.rankgrove.model.SequenceStamp;
import io.rankgrove.model.internal.merge.RangeStorage.BlockKey;
import io.rankgrove.model.internal.split.RangesSplitter;
import io.rankgrove.model.time.Sampled;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.model.time.Track;
import io.rankgrove.model.time.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;

/**
 * Applies time ranges to one job, by the rules of {@link JobMerger} for repeats and replacement,
 * and with its counters. Every check comes before the first write. Used by one thread at a time.
 *
 * <p>A sender's deltas are bounded by {@link Limit#RANGES}. Half of that is for recent ones, kept
 * as they came. When those outgrow it, the older half of them moves into an archive, which has the
 * other half of the limit and is {@link Sampled} as coarsely as it takes to fit.
 */
public final class RangeMerger {
  /** The layer of a sender's older deltas. No cumulative record gets so high a number. */
  private static final long ARCHIVE = Long.MAX_VALUE;

  /** Keeps a stored value below what Kafka takes for a record of the changelog. */
  private static final int BLOCK_BYTES = 900_000;

  /** A track with its key and its texts takes about the room of so many ranges. */
  private static final int RANGES_PER_TRACK = 16;

  private final JobStorage job;
  private final RangeStorage storage;
  private final Limits limits;

  public RangeMerger(JobStorage job, RangeStorage storage, Limits limits) {
    this.job = job;
    this.storage = storage;
    this.limits = limits;
  }

  /**
   * Merges and counts a record.
   *
   * @throws InvalidFragmentException with nothing written or counted
   */
  public Outcome merge(TimeRanges ranges, long arrivalMs) {
    ranges.checkAgainst(limits);
    SequenceStamp stamp = ranges.stamp();
    PartitionCounters tally = job.tally();
    RangeLedger ledger = storage.ledger(stamp.sender());
    if (ledger == null) {
      ledger = new RangeLedger(new SenderLedger(stamp.sender()));
    }
    Outcome outcome = Outcome.REPEATED;
    if (rules(ledger).renews(stamp)) {
      storage.saveLedger(ledger);
    } else if (rules(ledger).admits(stamp, job::revision)) {
      apply(ranges, ledger, tally.counters().received() + 1);
      storage.saveLedger(ledger);
      outcome = Outcome.APPLIED;
    }
    job.saveTally(tally.plus(outcome, arrivalMs));
    return outcome;
  }

  /**
   * Removes a source's cumulative ranges below a sequence, on some ranks.
   *
   * @return whether anything was removed
   */
  public boolean remove(String source, long sequence, IntPredicate ranks) {
    boolean removed = false;
    for (RangeLedger ledger : storage.ledgers(source)) {
      if (ranks.test(ledger.sender().rank()) && rules(ledger).removeCumulativeBelow(sequence)) {
        removed = true;
        if (rules(ledger).holdsNothing()) {
          storage.removeLedger(ledger.sender());
        } else {
          storage.saveLedger(ledger);
        }
      }
    }
    return removed;
  }

  private void apply(TimeRanges ranges, RangeLedger ledger, long unusedLayer) {
    SenderLedger.Arrival arrival = rules(ledger).arrivalOf(ranges.stamp(), unusedLayer);
    ledger.windows.merge(arrival.layer(), ranges.window(), Window::hull);
    write(ledger, arrival.layer(), ranges.tracks());
    rules(ledger).arrive(arrival, ranges.stamp().part());
    if (ledger.recentCost > limits.get(Limit.RANGES) / 2) {
      archive(ledger);
    }
  }

  private void write(RangeLedger ledger, long layer, List<Track> tracks) {
    if (tracks.isEmpty()) {
      return;
    }
    for (List<Track> block : RangesSplitter.split(tracks, BLOCK_BYTES)) {
      storage.saveBlock(new BlockKey(ledger.sender(), layer, ledger.nextBlock++), block);
      ledger.recentCost += layer == Layer.DELTAS ? cost(block) : 0;
    }
  }

  private void archive(RangeLedger ledger) {
    Sender sender = ledger.sender();
    long half = limits.get(Limit.RANGES) / 2;
    List<Track> older = new ArrayList<>();
    storage.blocks(sender, ARCHIVE).values().forEach(older::addAll);
    for (Map.Entry<Long, List<Track>> block : storage.blocks(sender, Layer.DELTAS).entrySet()) {
      if (ledger.recentCost <= half / 2) {
        break;
      }
      for (Track track : block.getValue()) {
        older.add(track);
        ledger.archivedUntilNs = Math.max(ledger.archivedUntilNs, track.extent().endNs());
      }
      ledger.recentCost -= cost(block.getValue());
      storage.removeBlock(new BlockKey(sender, Layer.DELTAS, block.getKey()));
    }
    Sampled archive = Sampled.of(older, ledger.resolutionNs, half);
    ledger.resolutionNs = archive.resolutionNs();
    storage.removeLayer(sender, ARCHIVE);
    write(ledger, ARCHIVE, archive.tracks());
  }

  private SequenceRules rules(RangeLedger ledger) {
    return new SequenceRules(
        ledger.sequences,
        layer -> {
          ledger.windows.remove(layer.number());
          storage.removeLayer(ledger.sender(), layer.number());
        });
  }

  private static long cost(List<Track> block) {
    return block.stream().mapToLong(track -> track.size() + RANGES_PER_TRACK).sum();
  }
}
