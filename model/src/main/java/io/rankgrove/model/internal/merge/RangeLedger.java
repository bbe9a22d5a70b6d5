package io.rankgrove.model.internal.merge;

import io.rankgrove.model.Layer;
import io.rankgrove.model.Sender;
import io.rankgrove.model.time.Window;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * What one {@link Sender} has sent of time ranges. Mutable and open so that a storage can save and
 * load it; only {@link RangeMerger} decides what it holds.
 */
public final class RangeLedger {
  /** The sequences seen, which count apart from the sender's fragments. */
  public final SenderLedger sequences;

  /** The hull of the windows of each layer's records, by the layer's number. */
  public final Map<Long, Window> windows = new TreeMap<>();

  /** Blocks are numbered in the order of their arrival. */
  public long nextBlock;

  /** What the blocks of {@link Layer#DELTAS} count towards the limit. */
  public long recentCost;

  /** The distance between the samples of the archive; 1 while it is exact. */
  public long resolutionNs = 1;

  /** The last end among the ranges that went into the archive. */
  public long archivedUntilNs = -Window.TIME_LIMIT_NS;

  public RangeLedger(SenderLedger sequences) {
    this.sequences = sequences;
  }

  /** What a reader may see of each sender, leaving out those of which that is nothing. */
  public static List<CaptureWindow> captures(Collection<RangeLedger> ledgers) {
    return ledgers.stream().flatMap(ledger -> ledger.capture().stream()).toList();
  }

  public Sender sender() {
    return sequences.sender;
  }

  private Optional<CaptureWindow> capture() {
    Set<Layer> hidden = SenderLedger.hiddenLayers(List.of(sequences));
    return windows.entrySet().stream()
        .filter(layer -> !hidden.contains(sender().layer(layer.getKey())))
        .map(Map.Entry::getValue)
        .reduce(Window::hull)
        .map(window -> new CaptureWindow(sender(), window, resolutionNs, archivedUntilNs));
  }
}
