package io.rankgrove.merge.internal.store;

import io.rankgrove.model.Sender;
import io.rankgrove.model.internal.merge.SenderLedger;
import io.rankgrove.model.internal.merge.SenderLedger.Arrival;
import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.AvroWriter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/**
 * A ledger's fields in Avro's binary encoding. Its sender is in the key, and an empty open call is
 * left off the end.
 */
final class LedgerCodec {
  private LedgerCodec() {}

  static byte[] encode(SenderLedger ledger) {
    AvroWriter out = StoredFormat.start();
    out.writeList(
        ledger.seen.runs().entrySet(),
        run -> out.writeLong(run.getKey()).writeLong(run.getValue()));
    List<Arrival> incomplete = new ArrayList<>(ledger.incompleteDeltas.values());
    incomplete.addAll(ledger.incompleteCumulatives.values());
    out.writeList(incomplete, arrival -> write(out, arrival));
    out.writeList(
        ledger.cumulative == null ? List.of() : List.of(ledger.cumulative),
        (Arrival arrival) -> write(out, arrival));
    write(out, ledger.deltaMetrics);
    out.writeBoolean(ledger.sentDeltas)
        .writeBoolean(ledger.finished)
        .writeLong(ledger.firstHeard)
        .writeLong(ledger.lastHeard)
        .writeLong(ledger.updatedMs)
        .writeLong(ledger.latestSequence)
        .writeString(ledger.host)
        .writeInt(ledger.rankCount)
        .writeLong(ledger.endNs)
        .writeInt(ledger.openNode)
        .writeLong(ledger.openSinceNs)
        .writeLong(ledger.notesSequence)
        .writeTexts(ledger.parameters)
        .writeTexts(ledger.metadata)
        .writeLong(ledger.startedMs);
    ProgressCodec.write(out, Optional.ofNullable(ledger.failure));
    if (!ledger.openCall.isEmpty()) {
      out.writeString(ledger.openCall);
    }
    return out.toBytes();
  }

  static SenderLedger decode(Sender sender, byte[] value) {
    AvroReader in = StoredFormat.open(value);
    SenderLedger ledger = new SenderLedger(sender);
    in.forEachItem(() -> ledger.seen.add(in.readLong(), in.readLong()));
    in.readList(() -> readArrival(in))
        .forEach(a -> ledger.incomplete(a.isCumulative()).put(a.sequence(), a));
    in.forEachItem(() -> ledger.cumulative = readArrival(in));
    ledger.deltaMetrics.or(readBits(in));
    ledger.sentDeltas = in.readBoolean();
    ledger.finished = in.readBoolean();
    ledger.firstHeard = in.readLong();
    ledger.lastHeard = in.readLong();
    ledger.updatedMs = in.readLong();
    ledger.latestSequence = in.readLong();
    ledger.host = in.readString();
    ledger.rankCount = in.readInt();
    ledger.endNs = in.readLong();
    ledger.openNode = in.readInt();
    ledger.openSinceNs = in.readLong();
    ledger.notesSequence = in.readLong();
    ledger.parameters = in.readTexts();
    ledger.metadata = in.readTexts();
    if (StoredFormat.versionOf(value) > 1) {
      ledger.startedMs = in.readLong();
      ledger.failure = ProgressCodec.readFailure(in, sender.rank()).orElse(null);
      ledger.openCall = in.remaining() > 0 ? in.readString() : "";
    }
    return ledger;
  }

  /** As runs, so that one high part number does not cost kilobytes. */
  static AvroWriter write(AvroWriter out, BitSet bits) {
    List<Integer> starts = new ArrayList<>(1);
    for (int bit = bits.nextSetBit(0); bit >= 0; bit = bits.nextSetBit(bits.nextClearBit(bit))) {
      starts.add(bit);
    }
    return out.writeList(starts, start -> out.writeInt(start).writeInt(bits.nextClearBit(start)));
  }

  static BitSet readBits(AvroReader in) {
    BitSet bits = new BitSet();
    in.forEachItem(() -> bits.set(in.readInt(), in.readInt()));
    return bits;
  }

  private static void write(AvroWriter out, Arrival arrival) {
    out.writeLong(arrival.sequence()).writeLong(arrival.layer()).writeInt(arrival.partCount());
    write(out, arrival.parts());
    write(out, arrival.metrics());
  }

  private static Arrival readArrival(AvroReader in) {
    return new Arrival(in.readLong(), in.readLong(), in.readInt(), readBits(in), readBits(in));
  }
}
