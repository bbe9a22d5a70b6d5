package io.rankgrove.model.internal.history;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Layer;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.RejectReason;
import io.rankgrove.model.Sender;
import io.rankgrove.model.internal.merge.JobMerger;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.model.internal.tree.Cells;
import java.time.Duration;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Adds each delta to the windows that its time span touches, in proportion. It refuses nothing and
 * never touches the job's totals, whatever the sender's clock says.
 */
public final class HistoryWriter implements JobMerger.Follower {
  /** A time further back than this, or a longer span, is taken for a clock that was never set. */
  private static final long BELIEVED_MS = Duration.ofDays(365).toMillis();

  /** A large delta over a long span would otherwise be stored some hundred times over at once. */
  private static final long MOST_SHARES = 4_000_000;

  private static final long NS_PER_MS = 1_000_000;

  /** Readers derive a metric's partner per layer, so those that need it are kept apart. */
  private static final long WITHOUT_PARTNER = 0;

  private static final long WITH_PARTNER = 1;

  /** A job is large if its threads times the values of one delta's wall time are more. */
  private static final long LARGE_JOB_VALUES = 50_000;

  /** A rank's threads are numbered from 0, and those of its worker processes from here. */
  private static final int FIRST_WORKER_THREAD = 1_000;

  private static final Set<HistoryTable> EVERY_TABLE = EnumSet.allOf(HistoryTable.class);

  private final HistoryStorage storage;
  private final Supplier<CallTree> dictionary;
  private final WallClocks clocks = new WallClocks();
  private @Nullable LoadMeter meter;

  public HistoryWriter(HistoryStorage storage, Supplier<CallTree> dictionary) {
    this.storage = storage;
    this.dictionary = dictionary;
  }

  @Override
  public void added(Fragment fragment, long arrivalMs, int metricId, Metric metric, Cells cells) {
    add(EVERY_TABLE, fragment, arrivalMs, metricId, metric, cells);
  }

  /** For a replay, since the tables have checkpoints of their own. */
  public JobMerger.Follower into(HistoryTable first, HistoryTable... others) {
    Set<HistoryTable> tables = EnumSet.of(first, others);
    return (fragment, arrivalMs, metricId, metric, cells) ->
        add(tables, fragment, arrivalMs, metricId, metric, cells);
  }

  private void add(
      Set<HistoryTable> tables,
      Fragment fragment,
      long arrivalMs,
      int metricId,
      Metric metric,
      Cells cells) {
    Interval span = span(fragment, arrivalMs);
    List<Interval> windows = cover(fragment, span);
    if (windows.isEmpty()) {
      return;
    }
    Cells kept = cells.keeping(field -> !Field.STATISTICS.contains(field));
    if (tables.contains(HistoryTable.SUMS)) {
      long pairing = hasPartner(metric, fragment) ? WITH_PARTNER : WITHOUT_PARTNER;
      for (Interval window : windows) {
        storage.addCells(
            HistoryTable.SUMS,
            new Layer(window.number(), fragment.thread(), pairing),
            metricId,
            share(kept, metric.combine(), span, window));
      }
    }
    if (!clocks.isChosen(metric, fragment)) {
      return;
    }
    if (tables.contains(HistoryTable.LOADS) && meter().keeps(fragment.thread(), kept)) {
      Cells loads = meter().measure(fragment.rank(), metric, kept, span.endMs()).cells();
      for (Interval window : windows) {
        addLoads(window, fragment.thread(), metricId, share(loads, Combine.SUM, span, window));
      }
    }
    if (tables.contains(HistoryTable.PATHS)) {
      addPaths(fragment, span, metricId, kept);
    }
  }

  private static boolean hasPartner(Metric metric, Fragment fragment) {
    String partner = Metric.partnerName(metric.name(), metric.inclusive());
    for (MetricColumn column : fragment.columns()) {
      if (column.metric().name().equals(partner)) {
        return true;
      }
    }
    return false;
  }

  private void addPaths(Fragment fragment, Interval span, int metricId, Cells cells) {
    // The delta alone decides, so that partitions, replays and spools all agree.
    double threads =
        Math.max(fragment.rankCount(), fragment.rank() + 1.0)
            * (fragment.thread() % FIRST_WORKER_THREAD + 1);
    HistoryExtent extent =
        threads * cells.size() > LARGE_JOB_VALUES ? extend(HistoryExtent.LARGE) : storage.extent();
    Cells kept =
        cells.keeping(field -> field == Field.VALUE || (field == Field.LAPS && !extent.large()));
    for (Interval window : extent.windows(HistoryTable.PATHS, span)) {
      storage.addPaths(
          new Layer(fragment.rank(), fragment.thread(), window.number()),
          metricId,
          share(kept, Combine.SUM, span, window));
    }
  }

  /** Stores no history, but marks it incomplete, since another instance or start may store it. */
  public JobMerger.Follower leavingAllOut() {
    return (fragment, arrivalMs, metricId, metric, cells) -> extend(HistoryExtent.PARTIAL);
  }

  /** Lets go of the dictionary, of which the next delta may bring another copy. */
  public void releaseDictionary() {
    meter = null;
  }

  /**
   * Takes sums that an earlier history had in a window, each with its metric's id.
   *
   * @throws InvalidFragmentException if the history does not cover that window
   */
  public ObjIntConsumer<Cells> sumsOf(long startMs, int thread, long layer) {
    Layer place = new Layer(covered(startMs).number(), thread, layer);
    return (cells, metricId) -> storage.addCells(HistoryTable.SUMS, place, metricId, cells);
  }

  /** The same for {@link LoadCells}. */
  public ObjIntConsumer<Cells> loadsOf(long startMs, int thread) {
    Interval window = covered(startMs);
    return (cells, metricId) -> addLoads(window, thread, metricId, cells);
  }

  /** Takes a thread's paths that an earlier history had in a window, which this one must cover. */
  public void restorePaths(Sender thread, long startMs, int metricId, Cells cells) {
    int window = storage.extent().windowAt(HistoryTable.PATHS, startMs).number();
    storage.addPaths(thread.layer(window), metricId, cells);
  }

  private Interval covered(long startMs) {
    if (!storage.extent().hasWindowAt(HistoryTable.SUMS, startMs)) {
      throw RejectReason.BAD_FIELD.because("a window lies outside the job's history");
    }
    return storage.extent().windowAt(HistoryTable.SUMS, startMs);
  }

  private void addLoads(Interval window, int thread, int metricId, Cells loads) {
    Layer layer = new Layer(window.number(), thread, WITHOUT_PARTNER);
    storage.addCells(HistoryTable.LOADS, layer, metricId, loads);
  }

  private LoadMeter meter() {
    if (meter == null) {
      meter = new LoadMeter(dictionary.get());
    }
    return meter;
  }

  /** Makes the history cover a span, and returns its windows: none if the fragment is left out. */
  private List<Interval> cover(Fragment fragment, Interval span) {
    if (!fragment.cumulative() && fragment.shape().edges().isEmpty()) {
      HistoryExtent covered = HistoryExtent.of(span);
      List<Interval> windows = storage.extent().plus(covered).windows(HistoryTable.SUMS, span);
      if ((windows.size() - 1L) * fragment.shape().size() * fragment.columns().size()
          <= MOST_SHARES) {
        extend(covered);
        return windows;
      }
    }
    extend(HistoryExtent.PARTIAL);
    return List.of();
  }

  /** The sender's span, moved to end on arrival if it is unknown or cannot be true. Never empty. */
  private static Interval span(Fragment fragment, long arrivalMs) {
    long latestMs = Math.max(1, Math.min(arrivalMs, Interval.END_OF_TIME_MS));
    long endMs = fragment.endNs() / NS_PER_MS;
    long lengthMs = fragment.startNs() > 0 ? endMs - fragment.startNs() / NS_PER_MS : 0;
    if (endMs <= Math.max(0, latestMs - BELIEVED_MS) || endMs > latestMs) {
      endMs = latestMs;
    }
    return new Interval(
        Math.max(0, endMs - (lengthMs < 1 || lengthMs > BELIEVED_MS ? 1 : lengthMs)), endMs);
  }

  /** Makes the history cover more, and joins the windows that have become old by that. */
  public HistoryExtent extend(HistoryExtent more) {
    HistoryExtent before = storage.extent();
    HistoryExtent after = before.plus(more);
    if (!after.equals(before)) {
      storage.saveExtent(after);
    }
    if (!after.hasWindowsOf(before)) {
      List<Interval> earlier = before.windows(HistoryTable.SUMS, Interval.ALWAYS);
      after
          .joinsOf(HistoryTable.SUMS, earlier.stream().map(Interval::number).toList())
          .forEach((to, from) -> from.forEach(window -> storage.moveWindow(window, to)));
      storage.joinPaths();
    }
    return after;
  }

  /** Each share is a difference of running totals, so the shares add up and laps stay whole. */
  private static Cells share(Cells cells, Combine combine, Interval span, Interval window) {
    double from = fractionBefore(window.startMs(), span);
    double to = fractionBefore(window.endMs(), span);
    if (to - from == 1) {
      return cells;
    }
    Map<Field, double[]> shares = new EnumMap<>(cells.fields());
    shares.replaceAll(
        (field, numbers) -> {
          if (field.combine(combine) != Combine.SUM) {
            return numbers;
          }
          return field == Field.LAPS ? shareOfLaps(numbers, from, to) : share(numbers, from, to);
        });
    return new Cells(cells.nodes(), shares);
  }

  private static double[] share(double[] numbers, double from, double to) {
    double[] share = new double[numbers.length];
    for (int i = 0; i < share.length; i++) {
      share[i] = numbers[i] * to - numbers[i] * from;
    }
    return share;
  }

  private static double[] shareOfLaps(double[] laps, double from, double to) {
    double[] share = share(laps, from, to);
    for (int i = 0; i < share.length; i++) {
      if (laps[i] == Math.rint(laps[i])) {
        share[i] = Math.rint(laps[i] * to) - Math.rint(laps[i] * from);
      }
    }
    return share;
  }

  private static double fractionBefore(long ms, Interval span) {
    return Math.max(0, Math.min(1, (ms - span.startMs()) / (double) span.lengthMs()));
  }
}
