package io.rankgrove.model.internal.merge;

import io.rankgrove.model.Sender;
import io.rankgrove.model.time.Track;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * Where a {@link RangeMerger} keeps the time ranges of one job. Objects that it returns belong to
 * the merger until they are saved. Used by one thread at a time.
 */
public interface RangeStorage {
  /** The place of some tracks that are stored as one value. */
  record BlockKey(Sender sender, long layer, long number) {}

  @Nullable RangeLedger ledger(Sender sender);

  List<RangeLedger> ledgers(String source);

  void saveLedger(RangeLedger ledger);

  void removeLedger(Sender sender);

  /** The blocks of a sender's layer, by their numbers. */
  SortedMap<Long, List<Track>> blocks(Sender sender, long layer);

  void saveBlock(BlockKey key, List<Track> tracks);

  void removeBlock(BlockKey key);

  void removeLayer(Sender sender, long layer);
}
