package io.rankgrove.model.internal.read;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.Layer;
import io.rankgrove.model.internal.history.HistoryExtent;
import io.rankgrove.model.internal.merge.SenderLedger;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Where one partition's share of a job stands: in its call tree, and in time. */
public record PartMarks(List<OpenRegion> open, HistoryExtent history) {
  /**
   * The innermost region that a thread had open when it last sent.
   *
   * @param node its id in the partition's dictionary
   * @param stayedNs for how long, at least, the thread had then been in this one call
   * @param heardMs when that arrived
   * @param call its {@link Fragment#OPEN_CALL}, or empty
   */
  public record OpenRegion(
      int rank, int thread, int node, long stayedNs, long heardMs, String call) {}

  /** Of a thread's lives, the one heard from last counts. */
  public static PartMarks of(Collection<SenderLedger> ledgers, HistoryExtent history) {
    Map<Layer, SenderLedger> latest = new HashMap<>();
    for (SenderLedger ledger : ledgers) {
      if (ledger.sentDeltas || ledger.openNode != Fragment.NOTHING_OPEN) {
        latest.merge(ledger.sender.layer(0), ledger, (a, b) -> a.lastHeard > b.lastHeard ? a : b);
      }
    }
    List<OpenRegion> open =
        latest.values().stream()
            .filter(ledger -> ledger.openNode != Fragment.NOTHING_OPEN)
            .map(
                l ->
                    new OpenRegion(
                        l.sender.rank(),
                        l.sender.thread(),
                        l.openNode,
                        Math.max(0, l.endNs - l.openSinceNs),
                        l.updatedMs,
                        l.openCall))
            .toList();
    return new PartMarks(open, history);
  }
}
