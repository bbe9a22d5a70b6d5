package io.rankgrove.model.internal.merge;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.Layer;
import io.rankgrove.model.RankFailure;
import io.rankgrove.model.RejectReason;
import io.rankgrove.model.Sender;
import io.rankgrove.model.internal.base.IntegerSet;
import io.rankgrove.model.internal.base.TextMaps;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What one {@link Sender} has sent. Mutable and open so that a storage can save and load it; only
 * {@link JobMerger} decides what it holds.
 */
public final class SenderLedger {
  public static final long NO_SEQUENCE = -1;

  /** Keeps a stored ledger below what Kafka takes for a record. */
  private static final int MAX_NOTES_LENGTH = 1_000_000;

  public final Sender sender;

  /** Sequences whose parts have all been applied, less cumulative ones that would start a run. */
  public final IntegerSet seen = new IntegerSet();

  /** Deltas of which only some parts have arrived, by sequence. */
  public final NavigableMap<Long, Arrival> incompleteDeltas = new TreeMap<>();

  /** The same for cumulative fragments, apart so that replacing them need not pass the deltas. */
  public final NavigableMap<Long, Arrival> incompleteCumulatives = new TreeMap<>();

  /** The ids of the metrics that its deltas carried. */
  public final BitSet deltaMetrics = new BitSet();

  public boolean sentDeltas;

  /** The complete cumulative fragment that counts. */
  public @Nullable Arrival cumulative;

  public boolean finished;

  /** The earliest start that it gave, by its own clock; 0 if it gave none. */
  public long startedMs;

  /** The earliest that it reported, with a time of 0 if it gave none. */
  public @Nullable RankFailure failure;

  /** How many records the job had received before this sender's first and latest fragments. */
  public long firstHeard;

  public long lastHeard;
  public long updatedMs;

  /** The highest sequence seen, from which the five fields after it come. */
  public long latestSequence = NO_SEQUENCE;

  public String host = "";
  public int rankCount;
  public long endNs;

  /** The dictionary id of the innermost open region. */
  public int openNode = Fragment.NOTHING_OPEN;

  /** The earliest end of a fragment since which the same call of that region has been open. */
  public long openSinceNs;

  /** The latest fragment's {@link Fragment#OPEN_CALL}; empty if it had none. */
  public String openCall = "";

  /** The sequence from which parameters and metadata come. */
  public long notesSequence = NO_SEQUENCE;

  public Map<String, String> parameters = Map.of();
  public Map<String, String> metadata = Map.of();

  public SenderLedger(Sender sender) {
    this.sender = sender;
  }

  /**
   * The parts of one fragment that have arrived.
   *
   * @param layer where its numbers are
   * @param metrics the ids of the metrics that those parts carried
   */
  public record Arrival(long sequence, long layer, int partCount, BitSet parts, BitSet metrics) {
    public boolean isCumulative() {
      return layer != Layer.DELTAS;
    }
  }

  /** The layers of cumulative fragments that still lack parts, which no reader may see. */
  public static Set<Layer> hiddenLayers(Collection<SenderLedger> ledgers) {
    Set<Layer> hidden = new HashSet<>();
    for (SenderLedger ledger : ledgers) {
      ledger
          .incompleteCumulatives
          .values()
          .forEach(arrival -> hidden.add(ledger.sender.layer(arrival.layer())));
    }
    return hidden;
  }

  public NavigableMap<Long, Arrival> incomplete(boolean cumulatives) {
    return cumulatives ? incompleteCumulatives : incompleteDeltas;
  }

  @Nullable Arrival incompleteAt(long sequence) {
    return incompleteDeltas.getOrDefault(sequence, incompleteCumulatives.get(sequence));
  }

  /** The runs of sequences and the incomplete fragments, which are what makes a ledger large. */
  public int gaps() {
    return seen.runs().size() + incompleteDeltas.size() + incompleteCumulatives.size();
  }

  /** The ids of the metrics to which this sender adds visibly. */
  BitSet visibleMetrics() {
    BitSet metrics = (BitSet) deltaMetrics.clone();
    if (cumulative != null) {
      metrics.or(cumulative.metrics());
    }
    return metrics;
  }

  /** Refuses a fragment that could take the parameters and metadata of all so far past a bound. */
  void checkNotes(Fragment fragment) {
    long added = TextMaps.length(fragment.parameters()) + TextMaps.length(fragment.metadata());
    if (added > 0
        && added + TextMaps.length(parameters) + TextMaps.length(metadata) > MAX_NOTES_LENGTH) {
      throw RejectReason.LIMIT_EXCEEDED.because(
          "the parameters and metadata of rank %d, thread %d would have more than %,d characters in"
              + " all; send fewer",
          sender.rank(), sender.thread(), MAX_NOTES_LENGTH);
    }
  }

  /**
   * When it last ran, by its own clock or else by the arrival of a delta or a failure; 0 if
   * unknown.
   */
  long endedMs() {
    long ownMs =
        Math.max(TimeUnit.NANOSECONDS.toMillis(endNs), failure == null ? 0 : failure.timeMs());
    boolean goesByArrival = failure == null ? ownMs == 0 && sentDeltas : failure.timeMs() == 0;
    return goesByArrival ? updatedMs : ownMs;
  }

  /** Keeps what the fragment says about its sender, unless a later one has said it. */
  void describe(Fragment fragment, int openId) {
    startedMs = PartitionCounters.earliest(startedMs, ReservedMetadata.startedMs(fragment));
    RankFailure reported = ReservedMetadata.failure(fragment);
    if (reported != null && (failure == null || reported.timeMs() < failure.timeMs())) {
      failure = reported;
    }
    // A bare report of a failure must not hide the region in which the thread died.
    if (reported == null || fragment.shape().size() > 0) {
      keepPosition(fragment, openId);
    } else if (latestSequence == NO_SEQUENCE) {
      host = fragment.host();
      rankCount = fragment.rankCount();
    }
    keepNotes(fragment, ReservedMetadata.without(fragment.metadata()));
    metadata = TextMaps.unite(metadata, ReservedMetadata.others(fragment.metadata()));
  }

  private void keepPosition(Fragment fragment, int openId) {
    if (fragment.sequence() > latestSequence) {
      boolean sameCall =
          openId == openNode
              && fragment.sequence() == latestSequence + 1
              && !ThreadProgress.mayHaveMoved(fragment);
      openSinceNs = sameCall ? openSinceNs : fragment.endNs();
      latestSequence = fragment.sequence();
      host = fragment.host();
      rankCount = fragment.rankCount();
      endNs = fragment.endNs();
      openNode = openId;
      openCall = ReservedMetadata.openCall(fragment);
    } else if (fragment.sequence() == latestSequence) {
      // The open node and the metadata may be in different parts.
      openCall = openCall.isEmpty() ? ReservedMetadata.openCall(fragment) : openCall;
      if (openId != Fragment.NOTHING_OPEN) {
        openNode = openId;
        openSinceNs = fragment.endNs();
      }
    }
  }

  private void keepNotes(Fragment fragment, Map<String, String> given) {
    boolean hasNotes = !fragment.parameters().isEmpty() || !given.isEmpty();
    boolean replacesNotes = hasNotes || (fragment.cumulative() && fragment.part() == 0);
    if (replacesNotes && fragment.sequence() > notesSequence) {
      notesSequence = fragment.sequence();
      parameters = fragment.parameters();
      metadata = given;
    } else if (fragment.sequence() == notesSequence) {
      parameters = TextMaps.unite(parameters, fragment.parameters());
      metadata = TextMaps.unite(metadata, given);
    }
  }

  /**
   * Takes from another reading of the same file what can differ between readings. The parameters
   * are those of the latest reading that has any.
   *
   * @return whether they changed
   */
  boolean describeAgain(Fragment fragment) {
    if (fragment.part() != 0) {
      return false;
    }
    finished |= fragment.last();
    if (fragment.sequence() > latestSequence) {
      latestSequence = fragment.sequence();
      rankCount = fragment.rankCount();
      metadata = fragment.metadata();
    }
    Map<String, String> before = parameters;
    if (!fragment.parameters().isEmpty()
        && (before.isEmpty() || fragment.sequence() > notesSequence)) {
      notesSequence = fragment.sequence();
      parameters = fragment.parameters();
    }
    return !parameters.equals(before);
  }
}
