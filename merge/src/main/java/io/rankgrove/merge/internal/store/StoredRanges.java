package io.rankgrove.merge.internal.store;

import io.rankgrove.merge.internal.store.StoreKeys.Kind;
import io.rankgrove.model.Sender;
import io.rankgrove.model.internal.merge.RangeLedger;
import io.rankgrove.model.internal.merge.RangeStorage;
import io.rankgrove.model.time.Track;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The time ranges of one job of one partition in RocksDB. Used by the task's thread alone. */
final class StoredRanges implements RangeStorage {
  private final TaskStore store;
  private final StoreKeys keys;

  StoredRanges(TaskStore store, String job) {
    this.store = store;
    keys = new StoreKeys(job);
  }

  @Override
  public @Nullable RangeLedger ledger(Sender sender) {
    byte[] value = store.get(keys.ledger(Kind.RANGE_LEDGER, sender));
    return value == null ? null : RangeCodec.decodeLedger(sender, value);
  }

  @Override
  public List<RangeLedger> ledgers(String source) {
    List<RangeLedger> ledgers = new ArrayList<>();
    store.forEach(
        keys.ledgers(Kind.RANGE_LEDGER, source),
        (key, value) -> ledgers.add(RangeCodec.decodeLedger(keys.senderOf(key), value)));
    return ledgers;
  }

  @Override
  public void saveLedger(RangeLedger ledger) {
    store.put(keys.ledger(Kind.RANGE_LEDGER, ledger.sender()), RangeCodec.encode(ledger));
  }

  @Override
  public void removeLedger(Sender sender) {
    store.put(keys.ledger(Kind.RANGE_LEDGER, sender), null);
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
