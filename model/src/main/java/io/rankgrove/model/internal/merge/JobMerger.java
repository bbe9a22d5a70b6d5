package io.rankgrove.model.internal.merge;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.Layer;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Outcome;
import io.rankgrove.model.Sender;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.merge.SenderLedger.Arrival;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.model.internal.tree.CellPlacement;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.model.internal.tree.Edges;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.IntPredicate;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Applies fragments to one job: drops repeats, adds deltas and swaps cumulative fragments. Every
 * check comes before the first write. Used by one thread at a time.
 */
public final class JobMerger {
  private final JobStorage storage;
  private final Limits limits;
  private final Follower follower;
  private final MetricRegistry metrics;
  private final Map<Shape, CellPlacement> placements = new WeakHashMap<>();

  /** Null until it is first asked for. */
  private @Nullable Set<String> otherSources;

  /** Is told of each column of each fragment that is applied, after the storage. */
  @FunctionalInterface
  public interface Follower {
    Follower NONE = (fragment, arrivalMs, metricId, metric, cells) -> {};

    void added(Fragment fragment, long arrivalMs, int metricId, Metric metric, Cells cells);
  }

  public JobMerger(JobStorage storage, Limits limits) {
    this(storage, limits, Follower.NONE);
  }

  public JobMerger(JobStorage storage, Limits limits, Follower follower) {
    this.follower = follower;
    this.storage = storage;
    this.limits = limits;
    metrics = new MetricRegistry(storage, limits);
  }

  /**
   * Merges and counts a fragment.
   *
   * @throws InvalidFragmentException with nothing written or counted
   */
  public Outcome merge(Fragment fragment, long arrivalMs) {
    limits.check(fragment);
    Sender sender = fragment.stamp().sender();
    PartitionCounters counts = storage.counts();
    long received = counts.counters().received();
    SenderLedger ledger = storage.ledger(sender);
    if (ledger == null) {
      ledger = new SenderLedger(sender);
      ledger.firstHeard = received;
      if (otherSources != null && !sender.isFile()) {
        otherSources.add(sender.source());
      }
    }
    Outcome outcome = Outcome.REPEATED;
    if (rules(ledger).renews(fragment.stamp())) {
      outcome = ledger.describeAgain(fragment) ? Outcome.APPLIED : Outcome.REPEATED;
      storage.saveLedger(ledger);
    } else if (rules(ledger).admits(fragment.stamp(), storage::revision)) {
      checkNodeCount(fragment.shape());
      ledger.checkNotes(fragment);
      int[] metricIds = metrics.declare(fragment);
      apply(fragment, ledger, metricIds, received + 1, arrivalMs);
      ledger.lastHeard = received;
      ledger.updatedMs = arrivalMs;
      storage.saveLedger(ledger);
      counts = counts.startedBy(ledger.startedMs);
      outcome = Outcome.APPLIED;
    }
    storage.saveCounts(counts.plus(outcome, arrivalMs));
    return outcome;
  }

  /**
   * Stores a fragment's nodes, metrics and edges, and hands out its numbers with their metric's id.
   * No ledger or counter hears of it.
   *
   * @throws InvalidFragmentException with nothing written
   */
  public void load(Fragment fragment, ObjIntConsumer<Cells> numbers) {
    limits.check(fragment);
    checkNodeCount(fragment.shape());
    int[] metricIds = metrics.number(fragment);
    CellPlacement placement = placements.computeIfAbsent(fragment.shape(), this::intern);
    for (int i = 0; i < metricIds.length; i++) {
      Cells cells = AbsentCells.placePresent(fragment.columns().get(i), placement);
      if (cells.size() > 0) {
        numbers.accept(cells, metricIds[i]);
      }
    }
    writeEdges(fragment, fragment.stamp().sender().layer(Layer.DELTAS), placement);
  }

  /**
   * Stores a fragment's nodes, and a metric for numbers that come apart from it.
   *
   * @throws InvalidFragmentException with nothing written
   */
  public CellPlacement loadNodes(Fragment fragment, Metric metric) {
    limits.check(fragment);
    checkNodeCount(fragment.shape());
    metrics.number(metric);
    return placements.computeIfAbsent(fragment.shape(), this::intern);
  }

  /** Stores the metric if it is new. Throws {@link InvalidFragmentException} past the limit. */
  public int metricId(Metric metric) {
    return metrics.number(metric);
  }

  /**
   * Hands out again the numbers of a fragment that was applied, to a storage that has kept all else
   * of it. No limit applies, since the limits may have been others then.
   */
  public void replay(Fragment fragment, long arrivalMs, Follower numbers) {
    CellPlacement placement = placements.computeIfAbsent(fragment.shape(), this::intern);
    handOut(fragment, placement, metrics.number(fragment), arrivalMs, numbers);
  }

  /** Whether all of a shape's nodes are known to be in the dictionary, without a look at them. */
  public boolean hasPlaced(Shape shape) {
    return placements.containsKey(shape);
  }

  public void countRejected(long arrivalMs) {
    storage.saveCounts(storage.counts().plus(Outcome.REJECTED, arrivalMs));
  }

  /** The sources of the job that are not {@link Sender#isFile files}, and perhaps removed ones. */
  public Set<String> otherSources() {
    if (otherSources == null) {
      otherSources =
          storage.senders().stream()
              .filter(sender -> !sender.isFile())
              .map(Sender::source)
              .collect(Collectors.toCollection(HashSet::new));
    }
    return otherSources;
  }

  /**
   * Removes a source's cumulative fragments below a sequence, on some ranks.
   *
   * @return whether there were any
   */
  public boolean remove(String source, long sequence, IntPredicate ranks) {
    boolean removed = false;
    for (SenderLedger ledger : storage.ledgers(source)) {
      if (ranks.test(ledger.sender.rank()) && rules(ledger).removeCumulativeBelow(sequence)) {
        removed = true;
        if (rules(ledger).holdsNothing()) {
          storage.removeLedger(ledger.sender);
        } else {
          storage.saveLedger(ledger);
        }
      }
    }
    return removed;
  }

  private SequenceRules rules(SenderLedger ledger) {
    return new SequenceRules(ledger, storage::removeLayer);
  }

  private void checkNodeCount(Shape shape) {
    if (hasPlaced(shape)) {
      return;
    }
    CallTree dictionary = storage.dictionary();
    if (dictionary.size() + (long) shape.size() > limits.get(Limit.NODES)) {
      long nodes = dictionary.size() + (long) dictionary.countNew(shape);
      limits.check(Limit.NODES, nodes, "the job's node count");
    }
  }

  private void apply(
      Fragment fragment, SenderLedger ledger, int[] metricIds, long unusedLayer, long arrivalMs) {
    Arrival arrival = rules(ledger).arrivalOf(fragment.stamp(), unusedLayer);
    CellPlacement placement = placements.computeIfAbsent(fragment.shape(), this::intern);
    write(fragment, ledger.sender.layer(arrival.layer()), placement, metricIds, arrivalMs);

    for (int metricId : metricIds) {
      (fragment.cumulative() ? arrival.metrics() : ledger.deltaMetrics).set(metricId);
    }
    int open = fragment.openNode();
    ledger.describe(fragment, open == Fragment.NOTHING_OPEN ? open : placement.id(open));
    if (rules(ledger).arrive(arrival, fragment.part())) {
      ledger.finished |= fragment.last();
    }
  }

  private CellPlacement intern(Shape shape) {
    CallTree dictionary = storage.dictionary();
    int known = dictionary.size();
    CellPlacement placement = new CellPlacement(dictionary.intern(shape));
    if (dictionary.size() > known) {
      storage.saveNodes(known);
    }
    return placement;
  }

  private void write(
      Fragment fragment, Layer layer, CellPlacement placement, int[] metricIds, long arrivalMs) {
    handOut(
        fragment,
        placement,
        metricIds,
        arrivalMs,
        (same, sameMs, metricId, metric, cells) -> {
          storage.addCells(layer, metricId, cells);
          follower.added(fragment, arrivalMs, metricId, metric, cells);
        });
    writeEdges(fragment, layer, placement);
  }

  private static void handOut(
      Fragment fragment,
      CellPlacement placement,
      int[] metricIds,
      long arrivalMs,
      Follower numbers) {
    for (int i = 0; i < metricIds.length; i++) {
      MetricColumn column = fragment.columns().get(i);
      Cells cells = AbsentCells.placePresent(column, placement);
      if (cells.size() > 0) {
        numbers.added(fragment, arrivalMs, metricIds[i], column.metric(), cells);
      }
    }
  }

  private void writeEdges(Fragment fragment, Layer layer, CellPlacement placement) {
    if (!fragment.shape().edges().isEmpty()) {
      storage.addEdges(layer, Edges.renumber(fragment.shape().edges(), placement::id));
    }
  }
}
