package io.rankgrove.merge.internal.store;

import io.rankgrove.merge.internal.store.StoreKeys.Kind;
import io.rankgrove.model.Sender;
import io.rankgrove.model.internal.merge.SenderLedger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One kind of a job's ledgers, read on first use and then changed on the heap. Those that have
 * changed are written once per commit, so a large ledger is not encoded for every record.
 */
public final class StoredLedgers<L> {
  private static final int LEDGER_BYTES = 700;
  private static final int GAP_BYTES = 200;

  private static final Comparator<Sender> BY_SOURCE =
      Comparator.comparing(Sender::source)
          .thenComparingInt(Sender::rank)
          .thenComparingInt(Sender::thread);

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
      changed.add(entry);
      measure(entry);
    }
  }

  void remove(Sender sender) {
    Entry<L> entry = entries().remove(sender);
    if (entry != null) {
      entry.changed = false;
      heapBytes -= entry.heapBytes;
      store.put(keys.ledger(codec.kind, sender), null);
    }
  }

  void flush() {
    for (Entry<L> entry : changed) {
      if (entry.changed) {
        entry.changed = false;
        Sender sender = codec.sequences.apply(entry.ledger).sender;
        store.put(keys.ledger(codec.kind, sender), codec.encoder.apply(entry.ledger));
      }
    }
    changed.clear();
  }

  long heapBytes() {
    return heapBytes;
  }

  private List<L> ledgersOf(Map<Sender, Entry<L>> some) {
    return some.values().stream().map(entry -> entry.ledger).toList();
  }

  private NavigableMap<Sender, Entry<L>> entries() {
    if (entries == null) {
      NavigableMap<Sender, Entry<L>> read = new TreeMap<>(BY_SOURCE);
      store.forEach(
          keys.all(codec.kind),
          (key, value) -> {
            Sender sender = keys.senderOf(key);
            read.put(sender, new Entry<>(codec.decoder.apply(sender, value)));
          });
      read.values().forEach(this::measure);
      entries = read;
    }
    return entries;
  }

  private void measure(Entry<L> entry) {
    SenderLedger ledger = codec.sequences.apply(entry.ledger);
    long bytes =
        LEDGER_BYTES
            + (long) GAP_BYTES * ledger.gaps()
            + StoredDictionary.heapBytes(ledger.parameters)
            + StoredDictionary.heapBytes(ledger.metadata);
    heapBytes += bytes - entry.heapBytes;
    entry.heapBytes = bytes;
  }
}
