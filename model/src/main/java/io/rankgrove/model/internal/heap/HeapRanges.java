package io.rankgrove.model.internal.heap;

import io.rankgrove.model.Layer;
import io.rankgrove.model.Sender;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.files.CountedSources;
import io.rankgrove.model.internal.merge.CaptureWindow;
import io.rankgrove.model.internal.merge.JobProgress;
import io.rankgrove.model.internal.merge.RangeLedger;
import io.rankgrove.model.internal.merge.RangeStorage;
import io.rankgrove.model.internal.read.RangePart;
import io.rankgrove.model.time.Track;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A job's time ranges kept on the heap. */
public final class HeapRanges implements RangeStorage {
  private static final Comparator<BlockKey> ORDER =
      Comparator.<BlockKey>comparingInt(key -> key.sender().rank())
          .thenComparing(key -> key.sender().source())
          .thenComparingInt(key -> key.sender().thread())
          .thenComparingLong(BlockKey::layer)
          .thenComparingLong(BlockKey::number);

  private final Map<Sender, RangeLedger> ledgers = new HashMap<>();
  private final NavigableMap<BlockKey, List<Track>> blocks = new TreeMap<>(ORDER);

  /** A view that is valid until the next write. */
  public RangePart part(JobProgress progress, Scope scope, CountedSources counted) {
    Set<Layer> hidden = counted.hiddenRangeLayers(ledgers.values());
    return new RangePart() {
      @Override
      public JobProgress progress() {
        return progress;
      }

      @Override
      public List<CaptureWindow> captures() {
        return counted.captures(ledgers.values());
      }

      @Override
      public void forEachBlock(Consumer<Block> action) {
        blocks.forEach(
            (key, tracks) -> {
              Layer layer = key.sender().layer(key.layer());
              if (!hidden.contains(layer) && scope.rank().orElse(layer.rank()) == layer.rank()) {
                action.accept(new Block(layer.rank(), layer.thread(), tracks));
              }
            });
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public @Nullable RangeLedger ledger(Sender sender) {
    return ledgers.get(sender);
  }

  @Override
  public List<RangeLedger> ledgers(String source) {
    return ledgers.values().stream().filter(l -> l.sender().source().equals(source)).toList();
  }

  @Override
  public void saveLedger(RangeLedger ledger) {
    ledgers.put(ledger.sender(), ledger);
  }

  @Override
  public void removeLedger(Sender sender) {
    ledgers.remove(sender);
  }

  @Override
  public SortedMap<Long, List<Track>> blocks(Sender sender, long layer) {
    SortedMap<Long, List<Track>> found = new TreeMap<>();
    layer(sender, layer).forEach((key, tracks) -> found.put(key.number(), tracks));
    return found;
  }

  @Override
  public void saveBlock(BlockKey key, List<Track> tracks) {
    blocks.put(key, tracks);
  }

  @Override
  public void removeBlock(BlockKey key) {
    blocks.remove(key);
  }

  @Override
  public void removeLayer(Sender sender, long layer) {
    layer(sender, layer).clear();
  }

  private Map<BlockKey, List<Track>> layer(Sender sender, long layer) {
    return blocks.subMap(
        new BlockKey(sender, layer, 0), new BlockKey(sender, layer, Long.MAX_VALUE));
  }
}
