package io.rankgrove.model.internal.merge;

import io.rankgrove.model.Edge;
import io.rankgrove.model.Layer;
import io.rankgrove.model.Metric;
import io.rankgrove.model.Sender;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.model.internal.tree.Cells;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a {@link JobMerger} keeps one job. Objects that it returns belong to the merger until they
 * are saved. Used by one thread at a time.
 */
public interface JobStorage {
  /**
   * The same instance throughout a record. The merger appends to it, then calls {@link #saveNodes}.
   */
  CallTree dictionary();

  void saveNodes(int firstNewId);

  /** Every declaration that any rank has made; a metric's position is its id. */
  List<Metric> metrics();

  void addMetric(Metric metric);

  /** The ids of the metrics that a rank has declared. */
  BitSet declaredMetrics(int rank);

  void saveDeclaredMetrics(int rank, BitSet ids);

  PartitionCounters counts();

  void saveCounts(PartitionCounters counts);

  @Nullable SenderLedger ledger(Sender sender);

  List<SenderLedger> ledgers(String source);

  /** Those that have a ledger. */
  List<Sender> senders();

  void saveLedger(SenderLedger ledger);

  void removeLedger(Sender sender);

  /** The sequence below which a source's cumulative fragments are void; 0 if never revised. */
  long revision(String source);

  void saveRevision(String source, long sequence);

  /** Combines cells into a layer by the metric's rules. */
  void addCells(Layer layer, int metricId, Cells cells);

  void addEdges(Layer layer, List<Edge> edges);

  void removeLayer(Layer layer);
}
