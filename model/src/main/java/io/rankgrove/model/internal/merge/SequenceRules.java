package io.rankgrove.model.internal.merge;

import io.rankgrove.model.Layer;
import io.rankgrove.model.RejectReason;
import io.rankgrove.model.Sender;
import io.rankgrove.model.SequenceStamp;
import io.rankgrove.model.internal.merge.SenderLedger.Arrival;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/**
 * Keeps a sender's ledger by the rules that fragments and time ranges share: what is a repeat, and
 * when a cumulative record replaces another.
 *
 * @param removeLayer erases what a replaced record has stored
 */
record SequenceRules(SenderLedger ledger, Consumer<Layer> removeLayer) {
  /** Bounds a ledger, which is stored as one value. */
  private static final int MAX_SEQUENCE_GAPS = 16_384;

  /**
   * Whether a record is neither a repeat nor void. Changes nothing.
   *
   * @param revisions gives the sequence below which a source's cumulative records are void
   * @throws InvalidFragmentException if it contradicts earlier ones or leaves too many gaps
   */
  boolean admits(SequenceStamp stamp, ToLongFunction<String> revisions) {
    Sender sender = stamp.sender();
    if (isRepeat(stamp)
        || (stamp.cumulative()
            && !sender.isFile()
            && (stamp.sequence() < revisions.applyAsLong(sender.source())
                || stamp.sequence()
                    < revisions.applyAsLong(
                        Sender.revisionOfRank(sender.source(), sender.rank()))))) {
      return false;
    }
    checkSequence(stamp);
    return true;
  }

  /**
   * Whether a record is from another reading of a file's content that is held whole. What is held
   * then takes the later sequence, so that it outlasts a removal below that.
   */
  boolean renews(SequenceStamp stamp) {
    Arrival held = ledger.cumulative;
    if (held == null || !stamp.sender().isFile()) {
      return false;
    }
    long sequence = Math.max(held.sequence(), stamp.sequence());
    ledger.cumulative =
        new Arrival(sequence, held.layer(), held.partCount(), held.parts(), held.metrics());
    removeCumulativeBelow(sequence);
    return true;
  }

  /** The parts that have arrived of an admitted record, with the layer that it belongs in. */
  Arrival arrivalOf(SequenceStamp stamp, long unusedLayer) {
    long layer = stamp.cumulative() ? unusedLayer : Layer.DELTAS;
    return ledger
        .incomplete(stamp.cumulative())
        .computeIfAbsent(
            stamp.sequence(),
            sequence ->
                new Arrival(sequence, layer, stamp.partCount(), new BitSet(), new BitSet()));
  }

  /** Notes a part that has been stored, and returns whether its record is whole with it. */
  boolean arrive(Arrival arrival, int part) {
    ledger.sentDeltas |= !arrival.isCumulative();
    arrival.parts().set(part);
    if (arrival.parts().cardinality() < arrival.partCount()) {
      return false;
    }
    long sequence = arrival.sequence();
    ledger.incomplete(arrival.isCumulative()).remove(sequence);
    if (arrival.isCumulative()) {
      removeCumulativeBelow(sequence);
      ledger.cumulative = arrival;
    }
    // A file's sequences are times, which would each stay as a run for ever.
    if (!arrival.isCumulative() || ledger.seen.contains(sequence - 1)) {
      ledger.seen.add(sequence);
    }
    return true;
  }

  /** Returns whether there was anything to remove. */
  boolean removeCumulativeBelow(long sequence) {
    List<Arrival> stale = new ArrayList<>(ledger.incompleteCumulatives.headMap(sequence).values());
    if (ledger.cumulative != null && ledger.cumulative.sequence() < sequence) {
      stale.add(ledger.cumulative);
      ledger.cumulative = null;
    }
    for (Arrival arrival : stale) {
      ledger.incompleteCumulatives.remove(arrival.sequence());
      removeLayer.accept(ledger.sender.layer(arrival.layer()));
    }
    return !stale.isEmpty();
  }

  /** Whether nothing of the sender is stored, so that its ledger can go. */
  boolean holdsNothing() {
    return !ledger.sentDeltas
        && ledger.cumulative == null
        && ledger.incompleteCumulatives.isEmpty();
  }

  private boolean isRepeat(SequenceStamp stamp) {
    long current =
        ledger.cumulative == null ? SenderLedger.NO_SEQUENCE : ledger.cumulative.sequence();
    long sequence = stamp.sequence();
    Arrival arrival = ledger.incompleteAt(sequence);
    return ledger.seen.contains(sequence)
        || (stamp.cumulative() ? sequence <= current : sequence == current)
        || (arrival != null && arrival.parts().get(stamp.part()));
  }

  private void checkSequence(SequenceStamp stamp) {
    Arrival earlier = ledger.incompleteAt(stamp.sequence());
    if (earlier != null) {
      if (earlier.partCount() != stamp.partCount()
          || earlier.isCumulative() != stamp.cumulative()) {
        throw RejectReason.BAD_FIELD.because(
            "part %d of sequence %d differs from an earlier part in its part count or in being"
                + " cumulative; give each record a sequence of its own",
            stamp.part(), stamp.sequence());
      }
    } else if (ledger.gaps() >= MAX_SEQUENCE_GAPS
        && !(stamp.partCount() == 1 && ledger.seen.contains(stamp.sequence() - 1))) {
      throw RejectReason.LIMIT_EXCEEDED.because(
          "the sequences of rank %d, thread %d have reached the limit of %,d gaps; number each"
              + " thread's records 0, 1, 2 and so on",
          stamp.sender().rank(), stamp.sender().thread(), MAX_SEQUENCE_GAPS);
    }
  }
}
