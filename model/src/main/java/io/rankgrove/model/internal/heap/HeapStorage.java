package io.rankgrove.model.internal.heap;

import io.rankgrove.model.Edge;
import io.rankgrove.model.Field;
import io.rankgrove.model.Layer;
import io.rankgrove.model.Metric;
import io.rankgrove.model.Sender;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.files.CountedSources;
import io.rankgrove.model.internal.files.FileStorage;
import io.rankgrove.model.internal.history.HistoryExtent;
import io.rankgrove.model.internal.merge.JobProgress;
import io.rankgrove.model.internal.merge.JobStorage;
import io.rankgrove.model.internal.merge.PartitionCounters;
import io.rankgrove.model.internal.merge.SenderLedger;
import io.rankgrove.model.internal.read.JobPart;
import io.rankgrove.model.internal.read.PartMarks;
import io.rankgrove.model.internal.read.RankCells;
import io.rankgrove.model.internal.read.RankGatherer;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.model.internal.tree.CellsSum;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A job kept on the heap. */
public final class HeapStorage implements JobStorage {
  private final CallTree dictionary = CallTree.dictionary();
  private final List<Metric> metrics = new ArrayList<>();
  private final Map<Integer, BitSet> declaredByRank = new HashMap<>();
  private final Map<Sender, SenderLedger> ledgers = new HashMap<>();
  private final Map<String, Long> revisions = new HashMap<>();
  private final NavigableMap<Layer, Content> layers = new TreeMap<>();
  private final HeapFiles files = new HeapFiles();
  private PartitionCounters counts = PartitionCounters.EMPTY;

  private record Content(Map<Integer, CellsSum> cellsByMetric, Set<Edge> edges) {}

  public FileStorage files() {
    return files;
  }

  public CountedSources counted() {
    return new CountedSources(files.current());
  }

  public JobProgress progress() {
    return JobProgress.of(counts, counted().among(ledgers.values()));
  }

  /** A view that is valid until the next write. */
  public JobPart part(Scope scope) {
    return part(scope, HistoryExtent.NONE);
  }

  /** The same for a job that has a history. */
  JobPart part(Scope scope, HistoryExtent history) {
    Set<Layer> hidden = counted().hiddenLayers(ledgers.values());
    return new JobPart() {
      @Override
      public CallTree dictionary() {
        return dictionary;
      }

      @Override
      public PartMarks marks() {
        return PartMarks.of(ledgers.values(), history);
      }

      @Override
      public void forEachRank(Consumer<RankCells> action) {
        RankGatherer ranks = new RankGatherer(action);
        layers.forEach(
            (layer, content) -> {
              if (!hidden.contains(layer) && scope.rank().orElse(layer.rank()) == layer.rank()) {
                gather(layer, content, scope, ranks);
              }
            });
        ranks.finish();
      }

      @Override
      public void close() {}
    };
  }

  private void gather(Layer layer, Content content, Scope scope, RankGatherer ranks) {
    Predicate<Field> wanted = field -> scope.statistics() || !Field.STATISTICS.contains(field);
    content.cellsByMetric.forEach(
        (metric, sum) -> ranks.add(layer, metrics.get(metric), sum.total().keeping(wanted)));
    ranks.addEdges(layer, content.edges);
  }

  @Override
  public CallTree dictionary() {
    return dictionary;
  }

  @Override
  public void saveNodes(int firstNewId) {}

  @Override
  public List<Metric> metrics() {
    return metrics;
  }

  @Override
  public void addMetric(Metric metric) {
    metrics.add(metric);
  }

  @Override
  public BitSet declaredMetrics(int rank) {
    return declaredByRank.getOrDefault(rank, new BitSet());
  }

  @Override
  public void saveDeclaredMetrics(int rank, BitSet ids) {
    declaredByRank.put(rank, ids);
  }

  @Override
  public PartitionCounters counts() {
    return counts;
  }

  @Override
  public void saveCounts(PartitionCounters counts) {
    this.counts = counts;
  }

  @Override
  public @Nullable SenderLedger ledger(Sender sender) {
    return ledgers.get(sender);
  }

  @Override
  public List<SenderLedger> ledgers(String source) {
    return ledgers.values().stream().filter(l -> l.sender.source().equals(source)).toList();
  }

  @Override
  public List<Sender> senders() {
    return List.copyOf(ledgers.keySet());
  }

  @Override
  public void saveLedger(SenderLedger ledger) {
    ledgers.put(ledger.sender, ledger);
  }

  @Override
  public void removeLedger(Sender sender) {
    ledgers.remove(sender);
  }

  @Override
  public long revision(String source) {
    return revisions.getOrDefault(source, 0L);
  }

  @Override
  public void saveRevision(String source, long sequence) {
    revisions.put(source, sequence);
  }

  @Override
  public void addCells(Layer layer, int metricId, Cells cells) {
    content(layer)
        .cellsByMetric
        .computeIfAbsent(metricId, id -> new CellsSum(metrics.get(id).combine()))
        .add(cells);
  }

  @Override
  public void addEdges(Layer layer, List<Edge> edges) {
    content(layer).edges.addAll(edges);
  }

  @Override
  public void removeLayer(Layer layer) {
    layers.remove(layer);
  }

  private Content content(Layer layer) {
    return layers.computeIfAbsent(layer, unused -> new Content(new TreeMap<>(), new HashSet<>()));
  }
}
