package io.rankgrove.merge.internal.store;

import io.rankgrove.merge.internal.store.StoreKeys.Kind;
import io.rankgrove.model.Sender;
import io.rankgrove.model.internal.base.TextMaps;
import io.rankgrove.model.internal.merge.SenderLedger;
import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.AvroWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * One kind of a job's ledgers, read on first use and then changed on the heap. Those that have
 * changed are written once per commit, so a large ledger is not encoded for every record. While
 * they are few and small they share one entry, since a write costs as much as merging a small
 * fragment.
 *
 * <pre>
 * shared entry: array of (source, rank, thread, the ledger's own value)
 * </pre>
 */
public final class StoredLedgers<L> {
  private static final int LEDGER_BYTES = 800;
  private static final int GAP_BYTES = 200;

  private static final int MOST_SHARED_BYTES = 8 << 10;

  /** How one kind is stored. */
  record Codec<L>(
      Kind kind,
      BiFunction<Sender, byte[], L> decoder,
      Function<L, byte[]> encoder,
      Function<L, SenderLedger> sequences) {}

  private static final class Entry<L> {
    L ledger;
    long heapBytes;
    boolean changed;

    /** As it stands in the shared entry, or null if it is not there as it is. */
    byte @Nullable [] shared;

    Entry(L ledger) {
      this.ledger = ledger;
    }
  }

  private final TaskStore store;
  private final StoreKeys keys;
  private final Codec<L> codec;
  private final List<Entry<L>> changed = new ArrayList<>();
  private @Nullable NavigableMap<Sender, Entry<L>> entries;
  private long heapBytes;

  /** Once a ledger has an entry of its own, all have. */
  private boolean areApart;

  StoredLedgers(TaskStore store, StoreKeys keys, Codec<L> codec) {
    this.store = store;
    this.keys = keys;
    this.codec = codec;
  }

  @Nullable L get(Sender sender) {
    Entry<L> entry = entries().get(sender);
    return entry == null ? null : entry.ledger;
  }

  public List<L> all() {
    return ledgersOf(entries());
  }

  public int size() {
    return entries().size();
  }

  List<L> ofSource(String source) {
    Sender last = new Sender(source, Integer.MAX_VALUE, Integer.MAX_VALUE);
    return ledgersOf(entries().subMap(new Sender(source, 0, 0), true, last, true));
  }

  void save(Sender sender, L ledger) {
    Entry<L> entry = entries().computeIfAbsent(sender, unused -> new Entry<>(ledger));
    entry.ledger = ledger;
    if (!entry.changed) {
      entry.changed = true;
      entry.shared = null;
      changed.add(entry);
      measure(entry);
    }
  }

  void remove(Sender sender) {
    Entry<L> entry = entries().remove(sender);
    if (entry != null) {
      entry.changed = false;
      heapBytes -= entry.heapBytes;
      if (areApart) {
        store.put(keys.ledger(codec.kind, sender), null);
      } else {
        changed.add(entry);
      }
    }
  }

  void flush() {
    if (!areApart && !changed.isEmpty() && !tryWriteShared()) {
      areApart = true;
      store.put(keys.all(codec.kind), null);
      entries().values().forEach(this::writeApart);
    }
    for (Entry<L> entry : changed) {
      if (areApart && entry.changed) {
        writeApart(entry);
      }
      entry.changed = false;
    }
    changed.clear();
  }

  private void writeApart(Entry<L> entry) {
    entry.changed = false;
    entry.shared = null;
    Sender sender = codec.sequences.apply(entry.ledger).sender;
    store.put(keys.ledger(codec.kind, sender), codec.encoder.apply(entry.ledger));
  }

  private boolean tryWriteShared() {
    int bytes = 0;
    for (Map.Entry<Sender, Entry<L>> each : entries().entrySet()) {
      bytes += each.getKey().source().length() + sharedValueOf(each.getValue()).length;
      if (bytes > MOST_SHARED_BYTES) {
        return false;
      }
    }
    AvroWriter out = StoredFormat.start();
    out.writeList(
        entries().entrySet(),
        each ->
            out.writeString(each.getKey().source())
                .writeInt(each.getKey().rank())
                .writeInt(each.getKey().thread())
                .writeBytes(sharedValueOf(each.getValue())));
    store.put(keys.all(codec.kind), out.toBytes());
    return true;
  }

  private byte[] sharedValueOf(Entry<L> entry) {
    if (entry.shared == null) {
      entry.shared = codec.encoder.apply(entry.ledger);
    }
    return entry.shared;
  }

  long heapBytes() {
    return heapBytes;
  }

  private List<L> ledgersOf(Map<Sender, Entry<L>> some) {
    return some.values().stream().map(entry -> entry.ledger).toList();
  }

  private NavigableMap<Sender, Entry<L>> entries() {
    if (entries == null) {
      NavigableMap<Sender, Entry<L>> read = new TreeMap<>(StoredLedgers::bySource);
      BiConsumer<Sender, byte[]> take =
          (sender, value) -> read.put(sender, new Entry<>(codec.decoder.apply(sender, value)));
      Bytes sharedKey = keys.all(codec.kind);
      store.forEach(
          sharedKey,
          (key, value) -> {
            if (key.equals(sharedKey)) {
              AvroReader in = StoredFormat.open(value);
              in.forEachItem(
                  () ->
                      take.accept(
                          new Sender(in.readString(), in.readInt(), in.readInt()), in.readBytes()));
            } else {
              areApart = true;
              take.accept(keys.senderOf(key), value);
            }
          });
      read.values().forEach(this::measure);
      entries = read;
    }
    return entries;
  }

  private static int bySource(Sender a, Sender b) {
    int order = a.source().compareTo(b.source());
    if (order != 0) {
      return order;
    }
    return a.rank() != b.rank()
        ? Integer.compare(a.rank(), b.rank())
        : Integer.compare(a.thread(), b.thread());
  }

  private void measure(Entry<L> entry) {
    SenderLedger ledger = codec.sequences.apply(entry.ledger);
    long bytes =
        LEDGER_BYTES
            + (long) GAP_BYTES * ledger.gaps()
            + TextMaps.heapBytes(ledger.parameters)
            + TextMaps.heapBytes(ledger.metadata);
    heapBytes += bytes - entry.heapBytes;
    entry.heapBytes = bytes;
  }
}
