package io.rankgrove.model.internal.files;

import io.rankgrove.model.Layer;
import io.rankgrove.model.Sender;
import io.rankgrove.model.internal.merge.CaptureWindow;
import io.rankgrove.model.internal.merge.RangeLedger;
import io.rankgrove.model.internal.merge.SenderLedger;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tells a reader which senders count: all but the files that are unfinished or replaced. */
public final class CountedSources {
  private final Set<String> files;

  /** Takes {@link FileStorage#current}. */
  public CountedSources(Map<String, SnapshotMark> current) {
    files = SnapshotMark.withoutEarlier(current);
  }

  public boolean has(Sender sender) {
    return !sender.isFile() || files.contains(sender.source());
  }

  public List<SenderLedger> among(Collection<SenderLedger> ledgers) {
    return ledgers.stream().filter(ledger -> has(ledger.sender)).toList();
  }

  /**
   * The layers that no reader may see: of files that do not count, and of records that lack parts.
   */
  public Set<Layer> hiddenLayers(Collection<SenderLedger> ledgers) {
    Set<Layer> hidden = new HashSet<>(SenderLedger.hiddenLayers(ledgers));
    for (SenderLedger ledger : ledgers) {
      if (ledger.cumulative != null && !has(ledger.sender)) {
        hidden.add(ledger.sender.layer(ledger.cumulative.layer()));
      }
    }
    return hidden;
  }

  public Set<Layer> hiddenRangeLayers(Collection<RangeLedger> ledgers) {
    return hiddenLayers(ledgers.stream().map(ledger -> ledger.sequences).toList());
  }

  public List<CaptureWindow> captures(Collection<RangeLedger> ledgers) {
    return RangeLedger.captures(ledgers.stream().filter(ledger -> has(ledger.sender())).toList());
  }
}
