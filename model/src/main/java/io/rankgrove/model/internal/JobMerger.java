package io.rankgrove.model.internal;

import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Outcome;
import io.rankgrove.model.RejectReason;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.Ledger.Arrival;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import io.rankgrove.model.Metric;

/**
 * Applies fragments to one job: drops repeats, adds deltas and swaps cumulative fragments. Every
 * check comes before the first write. Used by one thread at a time.
 */
public final class JobMerger {
  /** Bounds a ledger, which is rewritten for every fragment. */
  private static final int MAX_SEQUENCE_GAPS = 16_384;

  private final JobStorage storage;
  private final Limits limits;
  private final Follower follower;
  private final MetricRegistry metrics;
  private final Map<Shape, Placement> placements = new WeakHashMap<>();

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
    Sender sender = new Sender(fragment.source(), fragment.rank(), fragment.thread());
    Tally tally = storage.tally();
    long received = tally.counters().received();
    Ledger ledger = storage.ledger(sender);
    if (ledger == null) {
      ledger = new Ledger(sender);
      ledger.firstHeard = received;
    }
    Outcome outcome = Outcome.REPEATED;
    if (!ledger.isRepeat(fragment) && !isVoid(fragment)) {
      checkSequence(ledger, fragment);
      checkNodeCount(fragment.shape());
      int[] metricIds = metrics.declare(fragment);
      apply(fragment, ledger, metricIds, received + 1, arrivalMs);
      ledger.lastHeard = received;
      ledger.updatedMs = arrivalMs;
      storage.saveLedger(ledger);
      outcome = Outcome.APPLIED;
    }
    storage.saveTally(tally.plus(outcome, arrivalMs));
    return outcome;
  }

  public void countRejected(long arrivalMs) {
    storage.saveTally(storage.tally().plus(Outcome.REJECTED, arrivalMs));
  }

  /**
   * Voids a source's cumulative fragments below a sequence, present and future. A rewritten file
   * may lack ranks or threads that it had, and no fragment of the new version would replace those.
   *
   * @return whether anything was removed
   */
  public boolean revise(String source, long sequence) {
    if (sequence <= storage.revision(source)) {
      return false;
    }
    storage.saveRevision(source, sequence);
    boolean removed = false;
    for (Ledger ledger : storage.ledgers(source)) {
      if (removeCumulativeBelow(ledger, sequence)) {
        removed = true;
        if (ledger.sentDeltas || ledger.cumulative != null || !ledger.incomplete.isEmpty()) {
          storage.saveLedger(ledger);
        } else {
          storage.removeLedger(ledger.sender);
        }
      }
    }
    return removed;
  }

  private boolean isVoid(Fragment fragment) {
    return fragment.cumulative() && fragment.sequence() < storage.revision(fragment.source());
  }

  private static void checkSequence(Ledger ledger, Fragment fragment) {
    Arrival earlier = ledger.incomplete.get(fragment.sequence());
    if (earlier != null) {
      if (earlier.partCount() != fragment.partCount()
          || earlier.isCumulative() != fragment.cumulative()) {
        throw RejectReason.BAD_FIELD.because(
            "part %d of sequence %d differs from an earlier part in its part count or in being"
                + " cumulative; give each fragment a sequence of its own",
            fragment.part(), fragment.sequence());
      }
    } else if (ledger.seen.runs().size() + ledger.incomplete.size() >= MAX_SEQUENCE_GAPS
        && !(fragment.partCount() == 1 && ledger.seen.contains(fragment.sequence() - 1))) {
      throw RejectReason.LIMIT_EXCEEDED.because(
          "the sequences of rank %d, thread %d have reached the limit of %,d gaps; number each"
              + " thread's fragments 0, 1, 2 and so on",
          fragment.rank(), fragment.thread(), MAX_SEQUENCE_GAPS);
    }
  }

  private void checkNodeCount(Shape shape) {
    CallTree dictionary = storage.dictionary();
    if (dictionary.size() + (long) shape.size() > limits.get(Limit.NODES)
        && !placements.containsKey(shape)) {
      long nodes = dictionary.size() + (long) dictionary.countNew(shape);
      limits.check(Limit.NODES, nodes, "the job's node count");
    }
  }

  private void apply(Fragment fragment, Ledger ledger, int[] metricIds, long unusedLayer, long arrivalMs) {
    Arrival arrival =
        ledger.incomplete.computeIfAbsent(
            fragment.sequence(),
            sequence ->
                new Arrival(
                    sequence,
                    fragment.cumulative() ? unusedLayer : Layer.DELTAS,
                    fragment.partCount(),
                    new BitSet(),
                    new BitSet()));
    Placement placement = placements.computeIfAbsent(fragment.shape(), this::intern);
    write(fragment, ledger.sender.layer(arrival.layer()), placement, metricIds, arrivalMs);

    Arrays.stream(metricIds)
        .forEach((fragment.cumulative() ? arrival.metrics() : ledger.deltaMetrics)::set);
    ledger.sentDeltas |= !fragment.cumulative();
    int open = fragment.openNode();
    ledger.describe(fragment, open == Fragment.NOTHING_OPEN ? open : placement.id(open));
    arrival.parts().set(fragment.part());
    if (arrival.parts().cardinality() == arrival.partCount()) {
      complete(ledger, arrival);
      ledger.finished |= fragment.last();
    }
  }

  private Placement intern(Shape shape) {
    CallTree dictionary = storage.dictionary();
    int known = dictionary.size();
    Placement placement = new Placement(dictionary.intern(shape));
    if (dictionary.size() > known) {
      storage.saveNodes(known);
    }
    return placement;
  }

  private void write(Fragment fragment, Layer layer, Placement placement, int[] metricIds, long arrivalMs) {
    for (int i = 0; i < metricIds.length; i++) {
      MetricColumn column = fragment.columns().get(i);
      Map<Field, double[]> numbers = Absences.withoutEmptyStatistics(column.fields());
      Cells cells = Absences.present(placement.place(numbers, column.metric().combine()));
      if (cells.size() > 0) {
        storage.addCells(layer, metricIds[i], cells);
        follower.added(fragment, arrivalMs, metricIds[i], column.metric(), cells);
      }
    }
    if (!fragment.shape().edges().isEmpty()) {
      storage.addEdges(layer, Edges.renumber(fragment.shape().edges(), placement::id));
    }
  }

  private void complete(Ledger ledger, Arrival arrival) {
    long sequence = arrival.sequence();
    ledger.incomplete.remove(sequence);
    if (arrival.isCumulative()) {
      removeCumulativeBelow(ledger, sequence);
      ledger.cumulative = arrival;
    }
    // A file's sequences are modification times, which would each stay as a run for ever.
    if (!arrival.isCumulative() || ledger.seen.contains(sequence - 1)) {
      ledger.seen.add(sequence);
    }
  }

  private boolean removeCumulativeBelow(Ledger ledger, long sequence) {
    List<Arrival> stale = new ArrayList<>(ledger.incomplete.headMap(sequence).values());
    stale.removeIf(arrival -> !arrival.isCumulative());
    if (ledger.cumulative != null && ledger.cumulative.sequence() < sequence) {
      stale.add(ledger.cumulative);
      ledger.cumulative = null;
    }
    for (Arrival arrival : stale) {
      ledger.incomplete.remove(arrival.sequence());
      storage.removeLayer(ledger.sender.layer(arrival.layer()));
    }
    return !stale.isEmpty();
  }
}
