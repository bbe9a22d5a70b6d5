package io.rankgrove.merge.internal.store;

import io.rankgrove.merge.internal.store.StoreKeys.Kind;
import io.rankgrove.model.Sender;
import io.rankgrove.model.internal.merge.RangeLedger;
import io.rankgrove.model.internal.merge.RangeStorage;
import io.rankgrove.model.time.Track;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The time ranges of one job of one partition in RocksDB. */
public final class StoredRanges implements RangeStorage {
  private static final StoredLedgers.Codec<RangeLedger> LEDGERS =
      new StoredLedgers.Codec<>(
          Kind.RANGE_LEDGER,
          RangeCodec::decodeLedger,
          RangeCodec::encode,
          ledger -> ledger.sequences);

  public final StoredLedgers<RangeLedger> ledgers;

  private final TaskStore store;
  private final StoreKeys keys;

  StoredRanges(TaskStore store, StoreKeys keys) {
    this.store = store;
    this.keys = keys;
    ledgers = new StoredLedgers<>(store, keys, LEDGERS);
  }

  @Override
  public @Nullable RangeLedger ledger(Sender sender) {
    return ledgers.get(sender);
  }

  @Override
  public List<RangeLedger> ledgers(String source) {
    return ledgers.ofSource(source);
  }

  @Override
  public void saveLedger(RangeLedger ledger) {
    ledgers.save(ledger.sender(), ledger);
  }

  @Override
  public void removeLedger(Sender sender) {
    ledgers.remove(sender);
  }

  @Override
  public SortedMap<Long, List<Track>> blocks(Sender sender, long layer) {
    SortedMap<Long, List<Track>> blocks = new TreeMap<>();
    store.forEach(
        keys.ranges(sender, layer),
        (key, value) ->
            blocks.put(
                StoreKeys.rangeBlockOf(key), RangeCodec.readTracks(StoredFormat.open(value))));
    return blocks;
  }

  @Override
  public void saveBlock(BlockKey key, List<Track> tracks) {
    store.put(keys.ranges(key), RangeCodec.writeTracks(StoredFormat.start(), tracks).toBytes());
  }

  @Override
  public void removeBlock(BlockKey key) {
    store.put(keys.ranges(key), null);
  }

  @Override
  public void removeLayer(Sender sender, long layer) {
    store.deleteAll(keys.ranges(sender, layer));
  }
}
